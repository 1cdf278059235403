#pragma once

#include <optional>

#include "equation/collisions/restoring_term.hpp"
#include "problem/model/model.hpp"

namespace larmor {

// Trapping and test-particle collisions, as a part that stays within a shell and a part that moves
// particles between energies at one ξ. Each conserves particles, as it must: the field equation
// multiplies an error in density by 1/k⊥². For the Landau models the first part is Sugama's, and
// the second makes up the difference.
class VelocitySplit {
 public:
  // Momentum that is restored more slowly than `least_rate` is left out.
  VelocitySplit(const Model& model, double least_rate);

  // [θ][shell][ξ][ξ]
  const std::vector<double>& within_shells() const { return within_; }

  // The matrices below vary with θ only through the centrifugal force. Without it, there is one.
  static int n_theta(const Model& model);
  int n_theta() const { return static_cast<int>(between_.size()); }

  // Over a species' velocities. The scattering is the collisions' share of within_shell(). Each
  // has what a species restores to itself at long wavelengths, of energy and of momentum.
  const Matrix& between_shells(int theta, int species) const { return between_[theta][species]; }
  const Matrix& scattering(int theta, int species) const { return scattering_[theta][species]; }

  // × (k⊥ρ/B)²
  double gyro_diffusion(int velocity) const { return gyro_diffusion_[velocity]; }

  // The parallel momentum that a species gives back to itself, whose response is at most 1. Without
  // it the electrons' current, and so a tearing mode, would be far off.
  const std::optional<RestoringTerm>& own_momentum(int species) const { return momentum_[species]; }
  bool has_finite_gyroradius() const { return has_finite_gyroradius_; }

 private:
  std::vector<double> within_;
  std::vector<std::vector<Matrix>> between_;
  std::vector<std::vector<Matrix>> scattering_;
  std::vector<double> gyro_diffusion_;
  std::vector<std::optional<RestoringTerm>> momentum_;
  bool has_finite_gyroradius_;
};

}  // namespace larmor
