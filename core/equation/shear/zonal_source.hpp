#pragma once

#include "equation/state/phase_space.hpp"

namespace larmor {

// Under shear or profile curvature the longest zonal wave would grow into a change of the mean
// profiles. This source damps that wave's running time average, and leaves its fluctuations.
//
// It acts at the very end of a step, after the fields are solved. So the first stage of the next
// step sees the new h but the old fields and the old H, which is h + (z/T)χ + removed.
class ZonalSource {
 public:
  explicit ZonalSource(const PhaseSpace& space);

  static bool is_active(const Model& model);

  // `step` counts from 1 at t = 0.
  void apply(StatePointer h, Offset step);

  Buffer<Complex> average;  // of h(p = +1, n = 0), [velocity][θ]
  Buffer<Complex> removed;  // from h by the last step, [velocity][θ][p]

 private:
  const PhaseSpace& space_;
};

}  // namespace larmor
