#include "problem/geometry/rotation.hpp"

#include <cmath>

#include "runtime/support/error.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

// The centrifugal energy per unit mass relative to θ = 0, U = ω²(R² − R(0)²)/2, and its radial
// derivative in two parts: ω²R ∂R/∂r, and the rest.
struct Centrifugal {
  Centrifugal(const Plasma& plasma, const FieldLine& line, int theta) {
    const SurfacePoint& point = line.points[theta];
    const double frequency = plasma.flow.mach / plasma.shape.major_radius;
    const double frequency_dr = -plasma.flow.parallel_shear / plasma.shape.major_radius;
    const double excess = square(point.major_radius) - square(line.midplane.major_radius);
    energy = square(frequency) * excess / 2;
    force = square(frequency) * point.major_radius * point.major_radius_dr;
    other_slope = frequency * frequency_dr * excess -
                  square(frequency) * line.midplane.major_radius * line.midplane.major_radius_dr;
  }

  double energy;
  double force;
  double other_slope;
};

// The kinetic species, then adiabatic electrons, on which centrifugal force does not act.
std::vector<Species> charge_carriers(const Plasma& plasma) {
  std::vector<Species> carriers = plasma.species;
  if (plasma.adiabatic_electrons()) {
    carriers.push_back(plasma.electron);
    carriers.back().charge = -1;
    carriers.back().mass = 0;
  }
  return carriers;
}

// ln(n(0)/n(θ))
double barrier(const Species& species, double potential, const Centrifugal& centrifugal) {
  return (species.charge * potential - species.mass * centrifugal.energy) / species.temperature;
}

double neutralising_potential(const std::vector<Species>& carriers, const Centrifugal& centrifugal,
                              double guess) {
  double potential = guess;
  for (int iteration = 0; iteration < 200; ++iteration) {
    double charge = 0;
    double response = 0;
    for (const Species& species : carriers) {
      const double share =
          species.charge * species.density * std::exp(-barrier(species, potential, centrifugal));
      charge += share;
      response += share * species.charge / species.temperature;
    }
    potential += charge / response;
    if (std::abs(charge / response) < 1e-12) return potential;
  }
  throw InputError("no neutral state of the rotating plasma was found: check MACH and DENS_*");
}

// −∂ ln n/∂r − a/Ln, leaving out the terms in ∂Φ/∂r and in the centrifugal force.
double extra_gradient(const Species& species, double potential, const Centrifugal& centrifugal) {
  return species.temperature_gradient * barrier(species, potential, centrifugal) -
         species.mass / species.temperature * centrifugal.other_slope;
}

BetaStar project_beta_star(const std::vector<double>& pressure_fall, const Plasma& plasma,
                           const FieldLine& line) {
  BetaStar beta_star{};
  for (int m = 0; m < static_cast<int>(beta_star.size()); ++m) {
    double amplitude = 0;
    for (int t = 0; t < line.size(); ++t) {
      amplitude +=
          std::cos(m * line.theta[t]) * pressure_fall[t] * line.g_theta[t] / line.points[t].g_theta;
    }
    amplitude *= plasma.beta_star_per_gradient * (m == 0 ? 1.0 : 2.0) / line.size();
    beta_star[0] += amplitude;
    if (m > 0) beta_star[m] = -amplitude;
  }
  return beta_star;
}

}  // namespace

PoloidalAsymmetry::PoloidalAsymmetry(const Plasma& plasma, int n_theta)
    : potential(n_theta),
      potential_dtheta(n_theta),
      potential_dr(n_theta),
      adiabatic_density_ratio(n_theta, 1.0),
      density_ratio(n_theta, plasma.n_species()),
      potential_energy(density_ratio),
      parallel_force(density_ratio),
      drive(density_ratio),
      beta_star{plasma.beta_star, 0, 0} {
  for (double& ratio : density_ratio.values()) ratio = 1;
}

PoloidalAsymmetry solve_poloidal_asymmetry(const Plasma& plasma, const FieldLine& line) {
  const int n_theta = line.size();
  const std::vector<Species> carriers = charge_carriers(plasma);
  PoloidalAsymmetry result(plasma, n_theta);

  double mean_potential = 0;
  for (int t = 0; t < n_theta; ++t) {
    result.potential[t] = neutralising_potential(carriers, Centrifugal(plasma, line, t),
                                                 t == 0 ? 0 : result.potential[t - 1]);
    mean_potential += line.weight[t] * result.potential[t];
  }
  const auto potential_at = [&](int t) { return result.potential[(t + 2 * n_theta) % n_theta]; };

  const double frequency = plasma.flow.mach / plasma.shape.major_radius;
  const double connection = plasma.shape.safety_factor * plasma.shape.major_radius;
  std::vector<double> pressure_fall(n_theta);
  for (int t = 0; t < n_theta; ++t) {
    const SurfacePoint& point = line.points[t];
    const Centrifugal centrifugal(plasma, line, t);
    const double potential = result.potential[t];
    result.potential_dtheta[t] = (8 * (potential_at(t + 1) - potential_at(t - 1)) -
                                  (potential_at(t + 2) - potential_at(t - 2))) /
                                 (12 * line.spacing);
    result.adiabatic_density_ratio[t] = std::exp(potential / plasma.electron.temperature);

    // Neutrality on the neighbouring surfaces gives ∂Φ/∂r.
    double charge_slope = 0;
    double response = 0;
    for (int s = 0; s < static_cast<int>(carriers.size()); ++s) {
      const Species& species = carriers[s];
      const bool kinetic = s < plasma.n_species();
      const double inertia = species.mass / species.temperature;
      const double ratio = std::exp(-barrier(species, potential, centrifugal));
      const double density = species.density * ratio;
      const double extra = extra_gradient(species, potential, centrifugal);
      charge_slope += species.charge * density *
                      (inertia * centrifugal.force - species.density_gradient - extra);
      response += square(species.charge) * density / species.temperature;
      pressure_fall[t] +=
          density * species.temperature *
          (species.density_gradient + species.temperature_gradient + (kinetic ? extra : 0));
      if (!kinetic) continue;

      const double coupling = species.charge / species.temperature;
      result.density_ratio(t, s) = ratio;
      result.drive(t, s) = extra;
      result.potential_energy(t, s) = coupling * (potential - mean_potential) -
                                      inertia * square(frequency * point.major_radius) / 2;
      result.parallel_force(t, s) = (coupling * result.potential_dtheta[t] / line.g_theta[t] -
                                     inertia * square(frequency) * point.major_radius *
                                         point.major_radius_dtheta / point.g_theta) /
                                    connection;
    }
    result.potential_dr[t] = charge_slope / response;
  }
  result.beta_star = project_beta_star(pressure_fall, plasma, line);
  return result;
}

std::vector<double> midplane_density_gradients(const Plasma& plasma,
                                               const PoloidalAsymmetry& asymmetry,
                                               const FieldLine& line, const FluxSurface& outer,
                                               double distance, bool constant_streaming) {
  const FieldLine outer_line(outer, line.size(), constant_streaming);
  std::vector<double> gradients;
  for (int s = 0; s < plasma.n_species(); ++s) {
    const Species& species = plasma.species[s];
    double volume = 0;
    double volume_dr = 0;
    double content = 0;
    double content_dr = 0;
    for (int t = 0; t < line.size(); ++t) {
      const SurfacePoint beside = outer.at(line.theta[t]);
      const double jacobian = line.g_theta[t] / line.points[t].field;
      const double jacobian_dr =
          ((constant_streaming ? outer_line.g_theta[t] : beside.g_theta) / beside.field -
           jacobian) /
          distance;
      const Centrifugal centrifugal(plasma, line, t);
      const double log_density_dr =
          (species.mass * centrifugal.force - species.charge * asymmetry.potential_dr[t]) /
              species.temperature -
          extra_gradient(species, asymmetry.potential[t], centrifugal);
      volume += jacobian;
      volume_dr += jacobian_dr;
      content += jacobian * asymmetry.density_ratio(t, s);
      content_dr += (jacobian_dr + jacobian * log_density_dr) * asymmetry.density_ratio(t, s);
    }
    gradients.push_back(species.density_gradient + content_dr / content - volume_dr / volume);
  }
  return gradients;
}

}  // namespace larmor
