#include "equation/linear/linear_terms.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "equation/linear/trapping.hpp"
#include "problem/grids/stencil.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

using Kernel = EvaluateLinearTerms;

Kernel::Local keep_chosen(Kernel::Local local, const TermChoice& terms) {
  if (!terms.drifts) local.toroidal_drift = local.radial_drift = {};
  if (!terms.drifts || !terms.dissipation) local.toroidal_damping = local.radial_damping = 0;
  if (!terms.drive) local.drive = {};
  return local;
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
  streaming_ = {device, model.plasma.species.size()};
  leave_out_streaming({});
  toroidal_ = {device, toroidal_coefficients(model, space.block.toroidal)};

  std::vector<double> kx;
  std::vector<double> damping;
  for (int p = 0; p < spectrum.n_radial; ++p) {
    kx.push_back(spectrum.kx(p));
    damping.push_back(radial_damping(model, p));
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
  kernel_.kx = terms.drifts || terms.drive || terms.shear ? kx_.data() : nullptr;
  kernel_.radial_damping = radial_damping_.data();
  const bool is_sheared = terms.shear && advected_shear(model) != 0;
  kernel_.wave = {is_sheared ? static_cast<int>(wave.size()) : 0, wave_.data()};
  kernel_.shearing_rate = advected_shear(model);
  kernel_.stencil_reach = parameters.dissipation.theta.half_order;
  const UpwindStencil stencil(kernel_.stencil_reach);
  for (int d = -Kernel::reach; d <= Kernel::reach; ++d) {
    kernel_.derivative[Kernel::reach + d] = stencil.derivative[UpwindStencil::reach + d];
    kernel_.filter[Kernel::reach + d] = stencil.filter[UpwindStencil::reach + d];
  }
}

void LinearTerms::leave_out_streaming(Interval species) {
  if (!terms_.streaming) return;
  std::vector<Kernel::Streaming> table = streaming_coefficients(space_.model);
  std::fill_n(table.begin() + species.first, species.count, Kernel::Streaming{});
  if (!terms_.dissipation) {
    for (Kernel::Streaming& entry : table) entry.dissipation = 0;
  }
  streaming_.upload(table);
}

void LinearTerms::launch(const Perturbation& state, Batch batch, Kernel::Sum sum,
                         StatePointer out) {
  Kernel kernel = kernel_;
  kernel.state = state;
  kernel.batch = batch;
  kernel.out = out;
  kernel.sum = sum;
  space_.device.launch(kernel);
}

void LinearTerms::add_scaled(const Perturbation& state, Interval species, double scale,
                             StatePointer base, StatePointer out) {
  const PhaseSpaceView& view = space_.view();
  const int first = view.species_start(species.first);
  const int count = view.species_start(species.end()) - first;
  if (count == 0) return;
  space_.device.begin_phase(Phase::linear);
  launch(state, {first, count}, {view.slice(base, 2 * first), scale}, view.slice(out, 2 * first));
}

void LinearTerms::share(const Perturbation& state) {
  if (!trapping_) return;
  space_.device.begin_phase(Phase::linear);
  trapping_->share(state);
  if (!terms_.species.all()) trapping_->wait();
}

void LinearTerms::evaluate(const Perturbation& state, Batch batch, StatePointer out, double of_h) {
  assert(of_h == 0 || can_add_h());
  Device& device = space_.device;
  device.begin_phase(Phase::linear);
  if (terms_.streaming || terms_.drifts || terms_.drive || terms_.shear) {
    launch(state, batch, {{}, 1, of_h}, out);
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
