#pragma once

#include "solvers/eigen/inverse/velocity_split.hpp"
#include "solvers/eigen/line/line_fields.hpp"

namespace larmor {

// (σ − S)·(σ − S − E)⁻¹ at each place, where S is pitch-angle scattering and E moves particles
// between energies. It turns an inverse that leaves E out into one that is right both where
// streaming is slow and where E is. For the adjoint equation, S and E are their adjoints.
class EnergyCorrection {
 public:
  EnergyCorrection(const LineFields& fields, const VelocitySplit& split, double shift,
                   Precision precision, bool is_adjoint);

  Distribution apply(const Distribution& h) const;

 private:
  const LineFields& fields_;
  bool varies_in_theta_;
  StateBuffer changes_;  // E·R, with R = (σ − S − E)⁻¹ for H alone. None if E is zero
  StateBuffer work_;
  LineFields::Feedback feedback_;
};

}  // namespace larmor
