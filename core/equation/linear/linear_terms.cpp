#include "equation/linear/linear_terms.hpp"

#include <cmath>

#include "equation/linear/trapping.hpp"
#include "problem/grids/stencil.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

using Kernel = EvaluateLinearTerms;

double advected_shear(const Model& model) {
  return model.parameters.profile_shear.method == ShearMethod::wavenumber_advection
             ? model.shearing_rate()
             : 0;
}

Kernel::Local local_coefficients(const Model& model, int theta, VelocityIndex v) {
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
          .shear = g * advected_shear(model),
          .inverse_g_theta = 1 / g};
}

Kernel::Local keep_chosen(Kernel::Local local, const TermChoice& terms) {
  if (!terms.drifts) {
    local.toroidal_drift = local.radial_drift = {};
    local.toroidal_damping = local.radial_damping = 0;
  }
  if (!terms.drive) local.drive = {};
  return local;
}

std::vector<Kernel::Streaming> streaming_coefficients(const Model& model) {
  std::vector<Kernel::Streaming> table;
  const double scale = model.line.g_theta[0] / model.line.spacing;
  for (int s = 0; s < model.plasma.n_species(); ++s) {
    const double speed = model.motion(0, s).streaming;
    table.push_back(
        {scale * speed, scale * std::abs(speed) * model.parameters.dissipation.theta.strength});
  }
  return table;
}

std::vector<Kernel::Toroidal> toroidal_coefficients(const Model& model, Interval modes) {
  const SpectralGrid& spectrum = model.spectrum;
  const double inverse_spacing = spectrum.n_toroidal * std::abs(spectrum.toroidal_wavenumber) / pi;
  std::vector<Kernel::Toroidal> table;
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

AddProfileCurvature::Local curvature_coefficients(const Model& model, int theta, VelocityIndex v) {
  const ProfileShear& options = model.parameters.profile_shear;

  const Species& species = model.plasma.species[v.species];
  const double energy = model.velocity.energy[v.energy];
  const double scale = model.spectrum.toroidal_wavenumber * model.spectrum.length / (2 * pi);
  const double drive = species.density_curvature + species.temperature_curvature * (energy - 1.5);
  double drift = -model.plasma.beta_curvature;
  if (!options.uniform_beta_curvature) {
    drift *=
        energy * square(model.velocity.xi[v.pitch]) / std::pow(model.line.points[theta].field, 3);
  }
  const double coupling = species.charge / species.temperature;
  return {scale * drift,
          scale * (drive + drift * (1 - options.beta_curvature_h_fraction) * coupling)};
}

}  // namespace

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

LinearTerms::LinearTerms(const PhaseSpace& space, const TermChoice& terms)
    : space_(space), terms_(terms), kernel_{} {
  const Model& model = space.model;
  const Parameters& parameters = model.parameters;
  const SpectralGrid& spectrum = model.spectrum;
  Device& device = space.device;
  const int n_pairs = space.view().n_pairs;

  local_ = space.theta_table(n_pairs, [&](int t, int i) {
    return keep_chosen(local_coefficients(model, t, space.velocity(i)), terms);
  });
  streaming_ = {device, streaming_coefficients(model)};
  if (!terms.streaming) streaming_.zero();
  toroidal_ = {device, toroidal_coefficients(model, space.block.toroidal)};

  // A zonal-flow test measures the undamped residual.
  const double radial_strength =
      parameters.initial.zonal_test == ZonalTest::none ? parameters.dissipation.radial.strength : 0;
  std::vector<double> kx;
  std::vector<double> damping;
  for (int p = 0; p < spectrum.n_radial; ++p) {
    kx.push_back(spectrum.kx(p));
    damping.push_back(radial_strength * spectrum.n_radial / spectrum.length *
                      radial_filter(model, spectrum.radial_number(p) + spectrum.ballooning_offset));
  }
  kx_ = {device, kx};
  radial_damping_ = {device, damping};

  std::vector<double> wave(parameters.profile_shear.advection_harmonics);
  for (int l = 0; l < static_cast<int>(wave.size()); ++l) {
    wave[l] = (l % 2 == 0 ? 2 : -2) / (pi * square(2 * l + 1));
  }
  wave_ = {device, wave};

  if (terms.shear && parameters.nonlinear_flag && parameters.profile_shear.global) {
    curvature_ = space.theta_table(
        n_pairs, [&](int t, int i) { return curvature_coefficients(model, t, space.velocity(i)); });
  }
  if (terms.trapping) {
    trapping_.emplace(space, trapping_block_size(model),
                      [&](int t, int s) { return trapping_matrix(model, t, s); });
  }

  kernel_.space = space.view();
  kernel_.local = local_.data();
  kernel_.streaming = streaming_.data();
  kernel_.toroidal = toroidal_.data();
  kernel_.kx = kx_.data();
  kernel_.radial_damping = radial_damping_.data();
  const bool is_sheared = terms.shear && advected_shear(model) != 0;
  kernel_.wave = {is_sheared ? static_cast<int>(wave.size()) : 0, wave_.data()};
  kernel_.stencil_reach = parameters.dissipation.theta.half_order;
  const UpwindStencil stencil(kernel_.stencil_reach);
  for (int d = -Kernel::reach; d <= Kernel::reach; ++d) {
    kernel_.derivative[Kernel::reach + d] = stencil.derivative[UpwindStencil::reach + d];
    kernel_.filter[Kernel::reach + d] = stencil.filter[UpwindStencil::reach + d];
  }
}

void LinearTerms::share(const Perturbation& state) {
  if (!trapping_) return;
  space_.device.begin_phase(Phase::linear);
  trapping_->share(state);
  if (!terms_.species.all()) trapping_->wait();
}

void LinearTerms::evaluate(const Perturbation& state, Batch batch, StatePointer out) {
  Device& device = space_.device;
  device.begin_phase(Phase::linear);
  if (terms_.streaming || terms_.drifts || terms_.drive || terms_.shear) {
    Kernel kernel = kernel_;
    kernel.state = state;
    kernel.batch = batch;
    kernel.out = out;
    device.launch(kernel);
  } else {
    device.zero(out.bytes(), space_.per_point(2 * batch.count) * bytes_per_value(out.precision()));
  }
  if (trapping_) trapping_->apply(state, batch, out, out);
  if (!curvature_.empty()) {
    device.begin_phase(Phase::shear);
    const TriangleWave wave{static_cast<int>(wave_.size()), wave_.data()};
    device.launch(AddProfileCurvature{
        space_.view(), state, batch, curvature_.data(), wave,
        space_.model.spectrum.toroidal_number(space_.block.toroidal.first), out});
  }
}

}  // namespace larmor
