#include "equation/linear/coefficients.hpp"

#include <cmath>

#include "problem/grids/stencil.hpp"
#include "runtime/support/math.hpp"

namespace larmor {

EvaluateLinearTerms::Local local_coefficients(const Model& model, int theta, VelocityIndex v) {
  const Species& species = model.plasma.species[v.species];
  const Motion& motion = model.motion(theta, v.species);
  const double energy = model.velocity.energy[v.energy];
  const double xi = model.velocity.xi[v.pitch];
  const double parallel = model.velocity.speed[v.energy] * xi;
  const double magnetic = energy * (1 + square(xi));
  const double g = model.line.g_theta[theta];
  const double ky = g * model.spectrum.toroidal_wavenumber;
  const double gradient = species.density_gradient + species.temperature_gradient * (energy - 1.5) +
                          model.asymmetry.drive(theta, v.species);
  const double flow_shear =
      model.parallel_speed(v) / square(species.thermal_speed) * motion.flow_shear;

  return {.toroidal_drift = {ky * (motion.magnetic.toroidal * magnetic +
                                   motion.pressure_drift * square(parallel) +
                                   motion.centrifugal.toroidal + motion.electric.toroidal),
                             ky * motion.coriolis.toroidal * parallel},
          .radial_drift = {g * (motion.magnetic.radial * magnetic + motion.centrifugal.radial +
                                motion.electric.radial),
                           g * motion.coriolis.radial * parallel},
          .drive = {ky * model.spectrum.rho * gradient, ky * model.spectrum.rho * flow_shear},
          .toroidal_damping = g * std::abs(motion.magnetic.toroidal) * magnetic,
          .radial_damping =
              g * (std::abs(motion.magnetic.radial) * magnetic +
                   std::abs(motion.coriolis.radial) * parallel +
                   std::abs(motion.centrifugal.radial) + std::abs(motion.electric.radial)),
          .g_theta = g,
          .inverse_g_theta = 1 / g};
}

std::vector<EvaluateLinearTerms::Streaming> streaming_coefficients(const Model& model) {
  std::vector<EvaluateLinearTerms::Streaming> table;
  const double scale = model.line.g_theta[0] / model.line.spacing;
  for (int s = 0; s < model.plasma.n_species(); ++s) {
    const double speed = model.motion(0, s).streaming;
    table.push_back(
        {scale * speed, scale * std::abs(speed) * model.parameters.dissipation.theta.strength});
  }
  return table;
}

std::vector<EvaluateLinearTerms::Toroidal> toroidal_coefficients(const Model& model,
                                                                 Interval modes) {
  const SpectralGrid& spectrum = model.spectrum;
  const double inverse_spacing = spectrum.n_toroidal * std::abs(spectrum.toroidal_wavenumber) / pi;
  std::vector<EvaluateLinearTerms::Toroidal> table;
  for (int n = modes.first; n < modes.end(); ++n) {
    const int number = spectrum.toroidal_number(n);
    table.push_back({.turn_phase = turn_phase(model, n),
                     .number = static_cast<double>(number),
                     .damping = model.parameters.dissipation.toroidal.strength * inverse_spacing *
                                toroidal_filter(model, number),
                     .turn_shift = radial_index_after(model, n, 0, 1)});
  }
  return table;
}

// A zonal-flow test measures the undamped residual.
double radial_damping(const Model& model, int p) {
  const Parameters& parameters = model.parameters;
  const SpectralGrid& spectrum = model.spectrum;
  const double strength =
      parameters.initial.zonal_test == ZonalTest::none ? parameters.dissipation.radial.strength : 0;
  return strength * spectrum.n_radial / spectrum.length *
         radial_filter(model, spectrum.radial_number(p) + spectrum.ballooning_offset);
}

double advected_shear(const Model& model) {
  return model.parameters.profile_shear.method == ShearMethod::wavenumber_advection
             ? model.shearing_rate()
             : 0;
}

double radial_filter(const Model& model, double radial_number) {
  return UpwindStencil(model.parameters.dissipation.radial.half_order)
      .damping(2 * pi * radial_number / model.spectrum.n_radial);
}

double toroidal_filter(const Model& model, int toroidal_number) {
  return UpwindStencil(model.parameters.dissipation.toroidal.half_order)
      .damping(pi * toroidal_number / model.spectrum.n_toroidal);
}

Complex turn_phase(const Model& model, int n) {
  const double angle =
      -2 * pi * model.plasma.shape.safety_factor * model.spectrum.toroidal_number(n);
  return {std::cos(angle), std::sin(angle)};
}

int radial_index_after(const Model& model, int n, int p, int turns) {
  const SpectralGrid& spectrum = model.spectrum;
  const Offset shift = static_cast<Offset>(turns) * spectrum.twist * spectrum.toroidal_number(n);
  return static_cast<int>((shift % spectrum.n_radial + p + spectrum.n_radial) % spectrum.n_radial);
}

}  // namespace larmor
