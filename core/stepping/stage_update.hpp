#pragma once

#include "fields/phase_space_view.hpp"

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

  template <class Lanes>
  LARMOR_INLINE void prefetch(Lanes /*lanes*/, Offset index) const {
    for (int s = 0; s < n_sources; ++s) Lanes::prefetch(sources[s] + index);
  }

  // Returns |error| + i·|solution| at the last stage.
  template <class Lanes>
  LARMOR_INLINE auto apply(Lanes /*lanes*/, Offset index,
                           const typename Lanes::Value& slope) const {
    using Value = typename Lanes::Value;
    Value values[capacity] = {};
    LARMOR_UNROLL
    for (int s = 0; s < capacity; ++s) {
      if (s < n_sources) values[s] = Lanes::load(sources[s] + index);
    }
    const auto combine = [&](const Combination& weights) {
      Value sum = weights.of_slope * slope;
      LARMOR_UNROLL
      for (int s = 0; s < capacity; ++s) {
        if (s < n_sources) sum += weights.of_source[s] * values[s];
      }
      return sum;
    };
    if (is_last) {
      const Value solution = combine(combinations[0]);
      Lanes::store(targets[0] + index, solution);
      return Value{Lanes::abs(combine(combinations[1])), Lanes::abs(solution)};
    }
    for (int t = 0; t < n_targets; ++t) Lanes::store(targets[t] + index, combine(combinations[t]));
    return Value{};
  }
};

// The stage update where no bracket applies it. The last stage leaves its norms in place of the
// slopes.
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
