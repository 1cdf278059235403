#pragma once

#include "equation/collisions/collision_rate.hpp"
#include "equation/linear/velocity_mixing.hpp"
#include "solvers/eigen/inverse/shell_equation.hpp"

namespace larmor {

// The L* for which ⟨g, L·h⟩ = ⟨L*·g, h⟩ in the free energy's product, to rounding. If L·h = K·H,
// and w is that product's weight, then L*·h = w⁻¹·K†·w·H.
class AdjointEquation {
 public:
  explicit AdjointEquation(const LineFields& fields);

  Distribution apply(const Distribution& h);

 private:
  const LineFields& fields_;
  ShellEquation along_line_;
  VelocityMixing trapping_;
  std::unique_ptr<CollisionRate> collisions_;
  Buffer<Complex> no_fields_;
};

}  // namespace larmor
