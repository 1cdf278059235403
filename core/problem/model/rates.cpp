#include "problem/model/rates.hpp"

#include <algorithm>
#include <cmath>

#include "problem/grids/stencil.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

double highest_kx(const SpectralGrid& spectrum) {
  return std::max(std::abs(spectrum.kx(0)), std::abs(spectrum.kx(spectrum.n_radial - 1)));
}

double highest_ky(const SpectralGrid& spectrum) {
  return std::abs(spectrum.ky(spectrum.n_toroidal - 1));
}

double drift_rate(const Model& model, int theta, int species) {
  const Motion& motion = model.motion(theta, species);
  const double speed = model.velocity.speed.back();
  const auto fastest = [&](double Drift::*component, double pressure) {
    return std::abs(2 * motion.magnetic.*component + pressure) * square(speed) +
           std::abs(motion.coriolis.*component) * speed +
           std::abs(motion.centrifugal.*component + motion.electric.*component);
  };
  return highest_kx(model.spectrum) * fastest(&Drift::radial, 0) +
         highest_ky(model.spectrum) * fastest(&Drift::toroidal, motion.pressure_drift);
}

double cells_per_time(const Model& model, int species) {
  return transit_rate(model, species) * model.velocity.speed.back() / model.line.spacing;
}

}  // namespace

double shear_rate(const Model& model) {
  return pi / 2 *
         std::abs(model.shearing_rate() *
                  model.spectrum.toroidal_number(model.spectrum.n_toroidal - 1));
}

double transit_rate(const Model& model, int species) {
  double fastest = 0;
  for (int t = 0; t < model.n_theta(); ++t) {
    fastest = std::max(fastest, std::abs(model.motion(t, species).streaming));
  }
  return fastest;
}

double streaming_rate(const Model& model, int species) {
  constexpr double of_upwind_stencil = 1.64;  // the largest eigenvalue, at fifth order
  return of_upwind_stencil * cells_per_time(model, species);
}

std::vector<std::complex<double>> streaming_eigenvalues(const Model& model, int species) {
  constexpr int waves = 32;
  const auto& upwind = model.parameters.dissipation.theta;
  const UpwindStencil stencil(upwind.half_order);
  const double rate = cells_per_time(model, species);
  std::vector<std::complex<double>> eigenvalues;
  for (int i = 1; i <= waves; ++i) {
    const double phase = pi * i / waves;
    eigenvalues.emplace_back(-rate * std::abs(upwind.strength) * stencil.damping(phase),
                             rate * stencil.wavenumber(phase));
  }
  return eigenvalues;
}

FastSpecies::FastSpecies(const Model& model) {
  std::vector<double> rates(model.plasma.n_species());
  for (int s = 0; s < std::ssize(rates); ++s) rates[s] = transit_rate(model, s);
  const auto is_fast = [least = std::ranges::max(rates) / 4](double rate) { return rate >= least; };
  first = static_cast<int>(std::find_if(rates.begin(), rates.end(), is_fast) - rates.begin());
  count =
      static_cast<int>(rates.rend() - std::find_if(rates.rbegin(), rates.rend(), is_fast)) - first;
}

double slow_rate(const Model& model, int theta) {
  const FastSpecies fast(model);
  double rate = 0;
  for (int s = 0; s < model.plasma.n_species(); ++s) {
    const bool is_fast = s >= fast.first && s < fast.first + fast.count;
    rate = std::max(rate, drift_rate(model, theta, s) + (is_fast ? 0 : streaming_rate(model, s)));
  }
  // Strong upwinding damps faster than the drifts turn.
  const Dissipation& upwind = model.parameters.dissipation;
  return rate * std::max({1.0, upwind.radial.strength / 2, upwind.toroidal.strength / 2}) +
         shear_rate(model);
}

// The error goes as the square of these. The factors keep a flux within 1% over 3 a/cs: with 0.8
// and 0.5, the electrons' flux of one trial was just beyond that. A linear run wants more digits.
AccurateSteps::AccurateSteps(const Model& model) {
  double rate = shear_rate(model);
  double drive = 0;
  for (int s = 0; s < model.plasma.n_species(); ++s) {
    const Species& species = model.plasma.species[s];
    const double diamagnetic =
        highest_ky(model.spectrum) * std::abs(model.spectrum.rho / species.charge) *
        species.temperature *
        (std::abs(species.density_gradient) + std::abs(species.temperature_gradient));
    rate = std::max(rate, transit_rate(model, s) + species.collision_frequency);
    drive = std::max(drive, diamagnetic);
  }
  // A zonal-flow test follows the phase of a slow oscillation, and no shorter step checks it.
  const double caution = model.parameters.initial.zonal_test == ZonalTest::none ? 1 : 3;
  const double fastest = caution * std::max(rate, drive);
  constexpr double usual_tolerance = 6e-5;
  care = std::min(std::sqrt(model.parameters.time.error_tolerance / usual_tolerance), 1.0);
  // Turbulence is weak at the highest ky, so the drive there counts for less.
  collisions =
      care * (model.parameters.nonlinear ? 0.6 / std::max(rate, drive / 2) : 0.25 / fastest);
  move = care * 0.15 / rate;
  slow = care * 0.42 / fastest;
}

}  // namespace larmor
