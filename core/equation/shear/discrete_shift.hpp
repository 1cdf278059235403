#pragma once

#include <vector>

#include "equation/state/phase_space.hpp"

namespace larmor {

// E×B shear by Hammett's method: each toroidal mode's kx drifts, and its radial modes move along by
// one whenever the drift passes half their spacing.
class DiscreteShift {
 public:
  explicit DiscreteShift(const PhaseSpace& space);

  static bool is_active(const Model& model);

  void advance(StatePointer h);

  // How far each toroidal mode has drifted since it last moved, in radial spacings.
  std::vector<double> drift;

 private:
  const PhaseSpace& space_;
};

}  // namespace larmor
