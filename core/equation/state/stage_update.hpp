#pragma once

#include "equation/state/phase_space_view.hpp"

namespace larmor {

// What a Runge-Kutta stage does with ∂h/∂t: it forms linear combinations of that slope and of
// stored distributions. It works point by point and reads before it writes, so a target may also be
// a source, and the kernel that finishes the slope can apply it without storing the slope.
struct StageUpdate {
  static constexpr int capacity = 6;

  struct Combination {
    double of_slope;
    double of_source[capacity];
  };

  int n_sources;
  int n_targets;
  bool is_last;  // then target 0 is the solution, and combination `n_targets` is its error
  StatePointer sources[capacity];
  StatePointer targets[capacity];
  Combination combinations[capacity];

  // Stores the slope as it is.
  static LARMOR_INLINE StageUpdate storing(StatePointer target) {
    return {0, 1, false, {}, {target}, {{1, {}}}};
  }

  // Returns |error| + i·|solution| at the last stage.
  template <class Lanes>
  LARMOR_INLINE auto apply(Lanes lanes, Offset index, const typename Lanes::Value& slope) const {
    const auto exists = [](int) { return true; };
    const auto slope_of = [&](int) { return slope; };
    if constexpr (Lanes::width > 1) {
      // RK4 has no more sources than this, and a CPU has registers for no more.
      constexpr int few = 3;
      if (n_sources <= few) return apply_to_several<1, few>(lanes, index, 0, exists, slope_of);
    }
    return apply_to_several<1, capacity>(lanes, index, 0, exists, slope_of);
  }

  // The same at index + i·stride, for each i below Count that exists(i). All their loads are in
  // flight before slope_of(i) is asked for.
  template <int Count, int MostSources, class Lanes, class Exists, class Slope>
  LARMOR_INLINE auto apply_to_several(Lanes /*lanes*/, Offset index, int stride, Exists exists,
                                      Slope slope_of) const {
    using Value = typename Lanes::Value;
    Value values[Count][MostSources] = {};
    LARMOR_UNROLL
    for (int s = 0; s < MostSources; ++s) {
      LARMOR_UNROLL
      for (int i = 0; i < Count; ++i) {
        if (s < n_sources && exists(i)) values[i][s] = Lanes::load(sources[s] + index + i * stride);
      }
    }
    Value slopes[Count] = {};
    LARMOR_UNROLL
    for (int i = 0; i < Count; ++i) {
      if (exists(i)) slopes[i] = slope_of(i);
    }

    Value norms{};
    LARMOR_ROLLED
    for (int c = 0; c < n_targets + is_last; ++c) {
      Value sums[Count];
      LARMOR_UNROLL
      for (int i = 0; i < Count; ++i) {
        sums[i] = combinations[c].of_slope * slopes[i];
        LARMOR_UNROLL
        for (int s = 0; s < MostSources; ++s) {
          if (s < n_sources) sums[i] += combinations[c].of_source[s] * values[i][s];
        }
        if (c < n_targets && exists(i)) Lanes::store(targets[c] + index + i * stride, sums[i]);
      }
      if (!is_last) continue;
      typename Lanes::Real size = {};
      LARMOR_UNROLL
      for (int i = 0; i < Count; ++i) size += Lanes::abs(sums[i]);
      norms = Value{size, norms.re};  // the error comes after the solution
    }
    return norms;
  }
};

// target = of_slope·∂h/∂t + Σ of_source·source, where no bracket applies the update. The last stage
// leaves its norms in place of the slopes.
struct ApplyStageUpdate {
  PhaseSpaceView space;
  StageUpdate update;
  int first_velocity;
  int n_velocities;
  StatePointer slopes;

  Extent extent() const { return {space.n_points, 1, n_velocities}; }
  Precision precision() const { return slopes.precision(); }

  template <class Lanes>
  LARMOR_INLINE void operator()(Lanes lanes, int point, int /*y*/, int velocity) const {
    const StatePointer slope = space.slice(slopes, velocity) + point;
    const Offset index = static_cast<Offset>(first_velocity + velocity) * space.n_points + point;
    const auto norms = update.apply(lanes, index, Lanes::load(slope));
    if (update.is_last) Lanes::store(slope, norms);
  }
};

}  // namespace larmor
