#include "solvers/stepping/initial_condition.hpp"

#include <cmath>

#include "runtime/support/math.hpp"
#include "solvers/stepping/step_kernels.hpp"

namespace larmor {
namespace {

double shape_at(const Model& model, int theta, int n, int p) {
  const InitialCondition& initial = model.parameters.initial;
  const SpectralGrid& spectrum = model.spectrum;
  if (initial.zonal_test != ZonalTest::none) return 1;
  if (spectrum.n_toroidal == 1) {
    // Even along the extended field line, or odd for a negative amplitude.
    const double angle = model.line.theta[theta] + 2 * pi * spectrum.radial_number(p);
    return spectrum.rho * (initial.amplitude > 0 ? 1 : angle) / (1 + std::pow(angle, 4));
  }
  if (n > 0) return spectrum.rho * initial.amplitude / (initial.amplitude > 0 ? 1 : square(n));
  if (spectrum.is_unused(n, p)) return 0;
  return spectrum.rho * initial.zonal_amplitude *
         std::exp(-std::abs(spectrum.radial_number(p)) / static_cast<double>(spectrum.n_radial));
}

// The temperature perturbation that leaves the electromagnetic zonal test without B∥ at first.
double balancing_temperature(const Model& model, int theta, int species) {
  const VelocityGrid& grid = model.velocity;
  double pressure = 0;
  double per_temperature = 0;
  for (int i = 0; i < grid.per_species(); ++i) {
    const VelocityIndex v = grid.unpack(species * grid.per_species() + i);
    const double energy = grid.energy[v.energy];
    const double weight = grid.weight(v) * energy * (1 - square(grid.xi[v.pitch]));
    for (int p = 0; p < model.spectrum.n_radial; ++p) {
      const double argument = model.scaled_wavenumber(theta, 0, p) * model.gyroradius(v);
      const double average = 2 * j1(argument) / argument * (2 - j0(argument));
      pressure += weight * (average - 1);
      per_temperature += weight * average * (energy - 1.5);
    }
  }
  return pressure / per_temperature;
}

}  // namespace

void set_initial_condition(const PhaseSpace& space, StatePointer h) {
  const Model& model = space.model;
  const ZonalTest test = model.parameters.initial.zonal_test;
  Matrix temperature(model.n_theta(), model.plasma.n_species());
  for (int t = 0; test == ZonalTest::electromagnetic && t < temperature.rows(); ++t) {
    for (int s = 0; s < temperature.columns(); ++s)
      temperature(t, s) = balancing_temperature(model, t, s);
  }

  const auto profiles = space.theta_table(space.view().n_pairs, [&](int t, int i) {
    using Profile = FillDistribution::Profile;
    const VelocityPair& pair = space.pair(i);
    if (test == ZonalTest::electromagnetic) {
      const double share = 1 - temperature(t, pair.species) * (pair.energy - 1.5);
      return Profile{2 * pair.coupling * share, -pair.coupling * (share + 1)};
    }
    // A single mode is seeded in the first species alone.
    if (model.spectrum.n_toroidal == 1 && pair.species > 0) return Profile{0, 0};
    return test == ZonalTest::electrostatic ? Profile{0, 1e-6} : Profile{1, 0};
  });
  const auto shape =
      space.point_table([&](int t, int n, int p) { return shape_at(model, t, n, p); });
  space.device.launch(FillDistribution{space.view(), shape.data(), profiles.data(), h});
}

}  // namespace larmor
