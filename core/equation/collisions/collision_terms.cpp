#include "equation/collisions/collision_terms.hpp"

#include <cmath>
#include <limits>

#include "runtime/support/math.hpp"

namespace larmor {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();

struct Rates {
  double deflection = 0;
  double parallel_diffusion = 0;
};

// Of a particle of species a, at speed u, in species b.
Rates rates_of(const Model& model, int a, int b, double u) {
  const Collisions& options = model.parameters.collisions;
  const Plasma& plasma = model.plasma;
  const Species& test = plasma.species[a];
  const Species& field = plasma.species[b];
  const bool is_electron = plasma.electron_index == a;
  if (options.collisionless_ions && !is_electron) return {};

  const double frequency =
      test.collision_frequency * square(field.charge / test.charge) * field.density / test.density;
  const double off_static_field = frequency / (u * u * u);
  const double x = u * test.thermal_speed / field.thermal_speed;
  const double chandrasekhar = std::erf(x) / (2 * x * x) - std::exp(-x * x) / (x * std::sqrt(pi));
  const double off_maxwellian = off_static_field * (std::erf(x) - chandrasekhar);

  switch (options.model) {
    case CollisionModel::sugama:
      return {off_maxwellian, 2 * off_static_field * chandrasekhar};
    case CollisionModel::connor:
      if (std::abs(test.mass - field.mass) < epsilon) return {off_maxwellian};
      if (test.mass < field.mass) return {off_static_field};
      return {frequency * 4 / (3 * std::sqrt(pi)) * std::sqrt(field.mass / test.mass) *
              std::pow(test.temperature / field.temperature, 1.5)};
    default:
      if (!is_electron) return {};
      if (a == b) return {off_maxwellian};
      if (options.effective_charge_method == 2) return {off_static_field};
      // The ions share the given Z_eff equally.
      return {test.collision_frequency * plasma.effective_charge / (plasma.n_species() - 1) /
              (u * u * u)};
  }
}

// The weak form, so that the quadrature conserves particles exactly.
Matrix speed_diffusion(const Model& model, const std::vector<Rates>& rates,
                       double temperature_ratio) {
  const VelocityGrid& grid = model.velocity;
  const bool closed =
      model.parameters.resolution.energy_boundary == EnergyBoundary::rotation_and_collisions;
  const Matrix& slope = grid.speed_derivative;
  Matrix matrix(grid.n_energy, grid.n_energy);
  for (int k = 0; k < grid.n_energy - (closed ? 1 : 0); ++k) {
    const double strength = grid.energy_weight[k] * grid.energy[k] * rates[k].parallel_diffusion;
    for (int i = 0; i < grid.n_energy; ++i) {
      const double divergence = strength * slope(k, i) / grid.energy_weight[i];
      for (int j = 0; j < grid.n_energy; ++j) matrix(i, j) -= divergence * slope(k, j) / 2;
      matrix(i, k) += divergence * grid.speed[k] * (1 - temperature_ratio);
    }
  }
  return matrix;
}

Matrix scattering_matrix(const VelocityGrid& grid, const std::vector<Rates>& rates,
                         const Matrix& diffusion) {
  Matrix matrix(grid.per_species(), grid.per_species());
  for (int row = 0; row < grid.per_species(); ++row) {
    const VelocityIndex v = grid.unpack(row);
    for (int j = 0; j < grid.n_xi; ++j) {
      matrix(row, grid.index(0, v.energy, j)) =
          rates[v.energy].deflection * grid.lorentz(v.pitch, j) / 2;
    }
    for (int e = 0; e < diffusion.columns(); ++e) {
      matrix(row, grid.index(0, e, v.pitch)) += diffusion(v.energy, e);
    }
  }
  return matrix;
}

// m v∥ or m v²/2 of one species, at each of its velocities.
std::vector<double> conserved_quantity(const Model& model, RestoringTerm::Kind kind, int s) {
  const Species& species = model.plasma.species[s];
  std::vector<double> values;
  for (int i = 0; i < model.velocity.per_species(); ++i) {
    const VelocityIndex v = model.velocity.unpack(s * model.velocity.per_species() + i);
    values.push_back(kind == RestoringTerm::energy
                         ? species.temperature * model.velocity.energy[v.energy]
                         : species.mass * model.parallel_speed(v));
  }
  return values;
}

// Turns a factor of v∥ J₀ into the corresponding v⊥ J₁.
std::vector<double> turned_perpendicular(const Model& model, int s, std::vector<double> values) {
  for (int i = 0; i < static_cast<int>(values.size()); ++i) {
    const VelocityIndex v = model.velocity.unpack(s * model.velocity.per_species() + i);
    const double xi = model.velocity.xi[v.pitch];
    values[i] *= model.gyroradius(v) / 2 * std::sqrt(1 - square(xi)) / xi;
  }
  return values;
}

}  // namespace

CollisionTerms::CollisionTerms(const Model& model)
    : model_(model), gyro_diffusion_(model.velocity.size()) {
  const Collisions& options = model.parameters.collisions;
  const VelocityGrid& grid = model.velocity;
  const std::vector<Species>& species = model.plasma.species;
  const bool sugama = options.model == CollisionModel::sugama;
  finite_gyroradius_ = sugama && options.finite_gyroradius;
  energy_diffusion_ = sugama && options.energy_diffusion;

  for (int a = 0; a < grid.n_species; ++a) {
    for (int b = 0; b < grid.n_species; ++b) {
      std::vector<Rates> rates;
      for (const double u : grid.speed) rates.push_back(rates_of(model, a, b, u));
      const double ratio = species[a].temperature / species[b].temperature;
      scattering_.push_back(scattering_matrix(
          grid, rates, energy_diffusion_ ? speed_diffusion(model, rates, ratio) : Matrix()));

      for (int i = 0; finite_gyroradius_ && i < grid.per_species(); ++i) {
        const VelocityIndex v = grid.unpack(i);
        const double xi_squared = square(grid.xi[v.pitch]);
        gyro_diffusion_[a * grid.per_species() + i] +=
            square(species[a].thermal_speed * species[a].mass / species[a].charge) *
            grid.energy[v.energy] / 2 *
            (rates[v.energy].deflection * (1 + xi_squared) +
             rates[v.energy].parallel_diffusion * (1 - xi_squared));
      }
    }
  }

  const bool momentum =
      options.restore_momentum && (sugama || options.model == CollisionModel::connor);
  for (int a = 0; a < grid.n_species; ++a) {
    for (int b = 0; b < grid.n_species; ++b) {
      if (momentum) restore(RestoringTerm::parallel_momentum, a, b);
      // Without diffusion in speed, no energy is lost.
      if (options.restore_energy && energy_diffusion_) restore(RestoringTerm::energy, a, b);
    }
  }
}

// The target receives, in the shape of its own drag, exactly what the source loses to it.
void CollisionTerms::restore(RestoringTerm::Kind kind, int target, int source) {
  const VelocityGrid& grid = model_.velocity;
  const std::vector<double> carried = conserved_quantity(model_, kind, target);
  std::vector<double> weighted = conserved_quantity(model_, kind, source);
  std::vector<double> response = scattering(target, source) * carried;
  double received = 0;
  for (int i = 0; i < grid.per_species(); ++i) {
    const double weight = grid.weight(grid.unpack(i));
    weighted[i] *= weight;
    received += weight * model_.plasma.species[target].density * carried[i] * response[i];
  }
  const std::vector<double> moment = transpose(scattering(source, target)) * weighted;
  if (received == 0) return;
  for (double& value : response) value /= -received;

  restoring_terms_.push_back({kind, target, source, response, moment});
  if (kind == RestoringTerm::parallel_momentum && finite_gyroradius_) {
    restoring_terms_.push_back({RestoringTerm::perpendicular_momentum, target, source,
                                turned_perpendicular(model_, target, response),
                                turned_perpendicular(model_, source, moment)});
  }
}

Matrix CollisionTerms::test_particle(int theta, int species) const {
  Matrix sum(model_.velocity.per_species(), model_.velocity.per_species());
  for (int b = 0; b < model_.plasma.n_species(); ++b) {
    sum += model_.asymmetry.density_ratio(theta, b) * scattering(species, b);
  }
  return sum;
}

Matrix CollisionTerms::matrix(int theta, double scaled_wavenumber) const {
  const VelocityGrid& grid = model_.velocity;
  const int size = grid.per_species();
  Matrix result(grid.size(), grid.size());
  for (int s = 0; s < grid.n_species; ++s) result.add_block(s * size, test_particle(theta, s));

  std::vector<double> ring(grid.size(), 1.0);
  std::vector<double> perpendicular(grid.size());
  for (int v = 0; finite_gyroradius_ && v < grid.size(); ++v) {
    result(v, v) -= square(scaled_wavenumber) * gyro_diffusion_[v];
    const double radius = model_.gyroradius(grid.unpack(v));
    ring[v] = j0(scaled_wavenumber * radius);
    perpendicular[v] = 2 * j1(scaled_wavenumber * radius) / radius;
  }
  for (const RestoringTerm& term : restoring_terms_) {
    const auto& bessel = term.kind == RestoringTerm::perpendicular_momentum ? perpendicular : ring;
    for (int i = 0; i < size; ++i) {
      const int row = term.target * size + i;
      const double response = term.response[i] * bessel[row] * model_.density(theta, term.source);
      for (int j = 0; j < size; ++j) {
        const int column = term.source * size + j;
        result(row, column) += response * bessel[column] * term.moment[j];
      }
    }
  }
  return result;
}

}  // namespace larmor
