#pragma once

#include <vector>

#include "equation/collisions/restoring_term.hpp"
#include "problem/model/model.hpp"

namespace larmor {

// The Lorentz, Connor and Sugama operators, in the parts that the factored step needs:
// C = test particle − (k⊥ρ/B)²·gyro-diffusion + restoring terms.
class CollisionTerms {
 public:
  explicit CollisionTerms(const Model& model);

  // Whether gyro-diffusion is on, and the restoring terms carry J₀ rather than 1.
  bool finite_gyroradius() const { return finite_gyroradius_; }
  bool couples_energies() const { return energy_diffusion_; }

  Matrix test_particle(int theta, int species) const;
  double gyro_diffusion(int velocity) const { return gyro_diffusion_[velocity]; }
  const std::vector<RestoringTerm>& restoring_terms() const { return restoring_terms_; }

  // The whole operator at one θ and one k⊥ρ/B.
  Matrix matrix(int theta, double scaled_wavenumber) const;

 private:
  const Matrix& scattering(int a, int b) const {
    return scattering_[a * model_.plasma.n_species() + b];
  }
  void restore(RestoringTerm::Kind kind, int target, int source);

  const Model& model_;
  bool finite_gyroradius_;
  bool energy_diffusion_;
  std::vector<Matrix> scattering_;  // of test species a off species b
  std::vector<double> gyro_diffusion_;
  std::vector<RestoringTerm> restoring_terms_;
};

}  // namespace larmor
