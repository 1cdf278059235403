#include "equation/state/phase_space.hpp"

#include <algorithm>
#include <cmath>

#include "equation/state/state_kernels.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

std::vector<VelocityPair> pairs_of(const Model& model, Interval velocities, bool has_gyroradius) {
  const VelocityGrid& grid = model.velocity;
  std::vector<VelocityPair> pairs;
  for (int index = velocities.first; index < velocities.end(); index += 2) {
    const VelocityIndex v = grid.unpack(index);
    const Species& species = model.plasma.species[v.species];
    const double coupling = species.charge / species.temperature;
    const double energy = grid.energy[v.energy];
    pairs.push_back({.species = v.species,
                     .weight = grid.weight(v),
                     .energy = energy,
                     .parallel_speed = model.parallel_speed(v),
                     .gyroradius = has_gyroradius ? model.gyroradius(v) : 0,
                     .magnetic_moment = energy * (1 - square(grid.xi[v.pitch])) / coupling,
                     .coupling = coupling,
                     .upwind_speed = upwind_speed(grid, v),
                     .upwind_weight = upwind_weight(model, v)});
  }
  return pairs;
}

}  // namespace

double upwind_speed(const VelocityGrid& grid, VelocityIndex v) {
  return grid.speed[v.energy] * std::abs(grid.xi[v.pitch]);
}

double upwind_weight(const Model& model, VelocityIndex v) {
  const double power = model.parameters.dissipation.conservation_weight_power;
  return power < 0.01 ? 1 : std::pow(upwind_speed(model.velocity, v), power);
}

int PhaseSpace::chunks(int threads_per_point) const {
  // Summing the parts is serial too, so more than a few cost what they save.
  constexpr int most = 8;
  const Offset threads = Offset{view_.n_points} * threads_per_point;
  return static_cast<int>(std::clamp<Offset>(device.concurrency() / threads, 1,
                                             std::min(most, view_.pairs_per_species)));
}

PhaseSpace::PhaseSpace(const Model& host_model, Device& target, Team& ranks)
    : PhaseSpace(host_model, target, ranks,
                 Decomposition(host_model, ranks.grid).state(ranks.position), true) {}

PhaseSpace::PhaseSpace(const PhaseSpace& home, const Block& other)
    : PhaseSpace(home.model, home.device, home.team, other, home.has_gyroradius_) {}

PhaseSpace PhaseSpace::fastest_guiding_centres(const PhaseSpace& home) {
  const Interval pair{home.model.fastest_velocity(), 2};
  return {home.model, home.device, home.team, home.block.with_slices(pair), false};
}

PhaseSpace::PhaseSpace(const Model& host_model, Device& target, Team& ranks, const Block& own,
                       bool has_gyroradius)
    : model(host_model),
      device(target),
      team(ranks),
      decomposition(model, team.grid),
      block(own),
      has_gyroradius_(has_gyroradius),
      host_pairs_(pairs_of(model, block.slices, has_gyroradius)),
      pairs_(device, host_pairs_),
      inverse_field_(theta_table(1, [&](int t, int) { return 1 / model.line.points[t].field; })),
      scaled_wavenumber_(
          point_table([&](int t, int n, int p) { return model.scaled_wavenumber(t, n, p); })),
      bessel_zero_(device, per_point(host_pairs_.size())),
      bessel_disc_(device, per_point(host_pairs_.size())),
      view_{.n_radial = block.radial.count,
            .n_toroidal = block.toroidal.count,
            .n_theta = block.theta.count,
            .n_points = block.n_points(),
            .n_field = model.n_field(),
            .n_species = model.plasma.n_species(),
            .pairs_per_species = model.velocity.per_species() / 2,
            .first_pair = block.pairs().first,
            .n_pairs = block.pairs().count,
            .pairs = pairs_.data(),
            .inverse_field = inverse_field_.data(),
            .bessel_zero = bessel_zero_.data(),
            .bessel_disc = bessel_disc_.data()} {
  device.launch(
      TabulateBessel{view_, scaled_wavenumber(), bessel_zero_.data(), bessel_disc_.data()});
}

}  // namespace larmor
