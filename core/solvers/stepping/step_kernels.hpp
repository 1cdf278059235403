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

}  // namespace larmor
