#pragma once

#include <vector>

#include "problem/geometry/field_line.hpp"
#include "problem/plasma/plasma.hpp"
#include "runtime/support/matrix.hpp"

namespace larmor {

// How sonic rotation redistributes each species along the field line. Centrifugal force pushes
// heavy species outwards, and a potential Φ(θ), zero at θ = 0, keeps the plasma neutral.
// Matrices are indexed by (θ, species).
struct PoloidalAsymmetry {
  // No redistribution.
  PoloidalAsymmetry(const Plasma& plasma, int n_theta);

  std::vector<double> potential;
  std::vector<double> potential_dtheta;
  std::vector<double> potential_dr;
  std::vector<double> adiabatic_density_ratio;
  Matrix density_ratio;     // n(θ)/n(0)
  Matrix potential_energy;  // λ: electrostatic and centrifugal, over T
  Matrix parallel_force;    // b·∇λ
  Matrix drive;             // what the asymmetry adds to a/Ln
  BetaStar beta_star;
};

// Throws InputError if no neutral state exists.
PoloidalAsymmetry solve_poloidal_asymmetry(const Plasma& plasma, const FieldLine& line);

// For each species, the a/Ln at θ = 0 that would give the surface-averaged density the deck's
// gradient. `outer` is the field line of a surface `distance` further out.
std::vector<double> midplane_density_gradients(const Plasma& plasma,
                                               const PoloidalAsymmetry& asymmetry,
                                               const FieldLine& line, const FluxSurface& outer,
                                               double distance, bool constant_streaming);

}  // namespace larmor
