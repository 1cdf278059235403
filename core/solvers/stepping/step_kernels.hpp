#pragma once

#include "equation/state/phase_space_view.hpp"

namespace larmor {

// h = shape(point)·(constant + ring·J₀)
struct FillDistribution {
  struct Profile {
    double constant;
    double ring;
  };

  PhaseSpaceView space;
  const double* shape;
  const Profile* profiles;  // [θ][pair]
  StatePointer h;

  Extent extent() const { return {space.n_radial, space.n_rows(), space.n_pairs}; }
  Precision precision() const { return h.precision(); }

  template <class Lanes>
  LARMOR_INLINE void operator()(Lanes lanes, int p, int row, int pair) const {
    const Contiguous<Lanes> read{row * space.n_radial + p};
    const Profile& profile = profiles[row / space.n_toroidal * space.n_pairs + pair];
    const typename Lanes::Value value{
        read(shape) *
            (profile.constant + profile.ring * read(space.slice(space.bessel_zero, pair))),
        {}};
    space.store(lanes, h, pair, read.index, {value, value});
  }
};

// Moves a step's norms to the end of a log. The count is on the device, so that all steps have the
// same arguments and a GPU can replay one.
struct LogNorms {
  int count;
  Complex* norms;
  Complex* log;
  int* logged;

  static Extent extent() { return {1, 1, 1}; }

  LARMOR_INLINE void operator()(OneLane /*lanes*/, int /*x*/, int /*y*/, int /*z*/) const {
    for (int i = 0; i < count; ++i) {
      log[*logged + i] = norms[i];
      norms[i] = {};
    }
    *logged += count;
  }
};

// Adds a stage's fields to two sums. With `weights` it is the last, and leaves
// weight·(|of_slopes|² + i·|of_states|²) in place of the second.
struct AddStageFields {
  int n_points;
  int n_field;
  bool is_first;
  const Complex* fields;
  double in_states;
  double in_slopes;
  Complex* of_states;
  Complex* of_slopes;
  const double* weights;  // [point]

  Extent extent() const { return {n_points, n_field, 1}; }

  LARMOR_INLINE void operator()(OneLane /*lanes*/, int point, int field, int /*z*/) const {
    const Offset index = static_cast<Offset>(field) * n_points + point;
    Complex states = in_states * fields[index];
    Complex slopes = in_slopes * fields[index];
    if (!is_first) {
      states += of_states[index];
      slopes += of_slopes[index];
    }
    if (weights != nullptr) {
      const auto squared = [](Complex z) { return z.re * z.re + z.im * z.im; };
      // A smaller change than this is rounding, in single precision.
      const double floor = squared(1e-6 * fields[index]);
      slopes = weights[point] * Complex{squared(slopes), squared(states) + floor};
    }
    of_states[index] = states;
    of_slopes[index] = slopes;
  }
};

}  // namespace larmor
