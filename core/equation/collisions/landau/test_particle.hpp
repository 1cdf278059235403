#pragma once

#include "equation/collisions/landau/speed_basis.hpp"
#include "runtime/support/matrix.hpp"

namespace larmor {

// Galerkin elements for a perturbation of species a that collides with the Maxwellian of b.
struct TestParticle {
  Matrix deflection;
  Matrix diffusion;  // in speed, with the drag between unequal temperatures

  Matrix at_degree(int degree) const { return degree * (degree + 1.0) * deflection + diffusion; }
};

// The ratios are a's thermal speed and temperature over b's.
TestParticle test_particle(const SpeedBasis& basis, double speed_ratio, double temperature_ratio);

}  // namespace larmor
