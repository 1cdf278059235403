#include "solvers/eigen/inverse/velocity_split.hpp"

#include <algorithm>
#include <numeric>

#include "equation/collisions/collision_matrix.hpp"
#include "equation/collisions/collision_terms.hpp"
#include "equation/linear/trapping.hpp"

namespace larmor {
namespace {

Model with_factored_collisions(Model model) {
  if (!has_dense_collisions(model)) return model;
  Collisions& options = model.parameters.collisions;
  options.model = CollisionModel::sugama;
  options.restore_momentum = options.finite_gyroradius = options.energy_diffusion = true;
  return model;
}

// What couples different energies in a species' matrix, with the diagonal that conserves particles.
Matrix between_shells_of(const VelocityGrid& grid, const Matrix& rates) {
  Matrix between(rates.rows(), rates.rows());
  for (int from = 0; from < rates.rows(); ++from) {
    const VelocityIndex v = grid.unpack(from);
    for (int e = 0; e < grid.n_energy; ++e) {
      if (e == v.energy) continue;
      const int to = grid.index(0, e, v.pitch);
      between(to, from) = rates(to, from);
      between(from, from) -= rates(to, from) * grid.energy_weight[e] / grid.energy_weight[v.energy];
    }
  }
  return between;
}

// To matrices [θ][species].
void add_at_long_wavelength(const Model& model, const RestoringTerm& term,
                            std::vector<std::vector<Matrix>>& matrices) {
  for (int t = 0; t < std::ssize(matrices); ++t) {
    Matrix& matrix = matrices[t][term.target];
    for (int i = 0; i < matrix.rows(); ++i) {
      for (int j = 0; j < matrix.columns(); ++j) {
        matrix(i, j) += model.density(t, term.source) * term.response[i] * term.moment[j];
      }
    }
  }
}

// What each species' own block of the Landau operator has beyond Sugama's, at long wavelengths.
void add_landau_difference(const Model& model, const CollisionTerms& sugama,
                           std::vector<std::vector<Matrix>>& matrices) {
  constexpr double long_wave = 1e-6;
  const Matrix landau = landau_operator_of(model, long_wave).matrix(0);
  const int size = model.velocity.per_species();
  for (int t = 0; t < std::ssize(matrices); ++t) {
    const Matrix difference = landau - sugama.matrix(t, 0);
    for (int s = 0; s < model.plasma.n_species(); ++s) {
      matrices[t][s] += difference.block(s * size, size);
    }
  }
}

}  // namespace

int VelocitySplit::n_theta(const Model& model) {
  return model.parameters.rotation_model == RotationModel::coriolis ? 1 : model.n_theta();
}

VelocitySplit::VelocitySplit(const Model& model, double least_rate)
    : between_(n_theta(model)), scattering_(n_theta(model)) {
  const VelocityGrid& grid = model.velocity;
  const Model factored = with_factored_collisions(model);
  const CollisionTerms terms(factored);
  std::vector<Matrix> collisions(grid.n_species);
  for (int t = 0; t < model.n_theta(); ++t) {
    for (int s = 0; s < grid.n_species; ++s) {
      Matrix rates = trapping_matrix(model, t, s);
      if (t < n_theta()) {
        collisions[s] = terms.test_particle(t, s);
        scattering_[t].push_back(collisions[s] - between_shells_of(grid, collisions[s]));
        between_[t].push_back(between_shells_of(grid, collisions[s] + rates));
      }
      const Matrix& between = between_[std::min(t, n_theta() - 1)][s];
      for (int i = 0; i < grid.per_species(); ++i) {
        const int first = i - i % grid.n_xi;
        for (int j = first; j < first + grid.n_xi; ++j) {
          within_.push_back(collisions[s](i, j) + rates(i, j) - between(i, j));
        }
      }
    }
  }
  for (int v = 0; v < grid.size(); ++v) gyro_diffusion_.push_back(terms.gyro_diffusion(v));

  has_finite_gyroradius_ = terms.finite_gyroradius();
  momentum_.resize(grid.n_species);
  for (RestoringTerm term : terms.restoring_terms()) {
    if (term.kind == RestoringTerm::perpendicular_momentum || term.source != term.target) continue;
    if (term.kind == RestoringTerm::energy) {
      add_at_long_wavelength(model, term, between_);
      continue;
    }
    const double rate =
        model.plasma.species[term.source].density *
        std::inner_product(term.moment.begin(), term.moment.end(), term.response.begin(), 0.0);
    if (rate < least_rate) continue;
    add_at_long_wavelength(model, term, scattering_);
    const double largest = std::ranges::max(term.response);
    for (double& value : term.response) value /= largest;
    for (double& value : term.moment) value *= largest;
    momentum_[term.source] = term;
  }
  if (has_dense_collisions(model)) add_landau_difference(model, terms, between_);
}

}  // namespace larmor
