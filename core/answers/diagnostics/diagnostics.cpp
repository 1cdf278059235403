#include "answers/diagnostics/diagnostics.hpp"

#include "answers/diagnostics/collect.hpp"
#include "equation/linear/coefficients.hpp"
#include "equation/state/state_kernels.hpp"
#include "problem/grids/stencil.hpp"
#include "runtime/support/parallel.hpp"

namespace larmor {
namespace {

// E∥ = −∂A∥/∂t − b·∇φ
std::vector<Complex> parallel_electric_field(const Model& model, const std::vector<Complex>& fields,
                                             const std::vector<Complex>& last,
                                             const std::vector<Complex>& earlier) {
  const int reach = model.parameters.dissipation.theta.half_order;
  const UpwindStencil stencil(reach);
  const double connection = model.plasma.shape.safety_factor * model.plasma.shape.major_radius;
  std::vector<Complex> electric(model.n_points());
  model.for_each_point([&](int t, int n, int p, int point) {
    for (int d = -reach; d <= reach; ++d) {
      const int turns = (t + d + model.n_theta()) / model.n_theta() - 1;
      Complex phi = fields[model.point(t + d - turns * model.n_theta(), n,
                                       radial_index_after(model, n, p, turns))];
      if (turns != 0) phi = (turns > 0 ? turn_phase(model, n) : conj(turn_phase(model, n))) * phi;
      electric[point] -= stencil.derivative[UpwindStencil::reach + d] /
                         (model.line.spacing * connection * model.line.g_theta[t]) * phi;
    }
    if (model.n_field() == 1) return;
    const int apar = model.n_points() + point;
    electric[point] -=
        0.5 / model.time_step() * (3.0 * fields[apar] - 4.0 * last[apar] + earlier[apar]);
  });
  return electric;
}

std::vector<Frequency> frequencies_of(const Model& model, const std::vector<Complex>& fields,
                                      const std::vector<Complex>& last) {
  std::vector<Frequency> frequencies(model.spectrum.n_toroidal);
  parallel_for(model.spectrum.n_toroidal,
               [&](int n) { frequencies[n] = measure_frequency(model, n, fields, last); });
  return frequencies;
}

}  // namespace

std::vector<int> plotted_thetas(int n_theta, int count, bool is_zonal_test) {
  if (count == 1) return {n_theta / (is_zonal_test ? 3 : 2)};
  std::vector<int> thetas(count);
  for (int i = 0; i < count; ++i) thetas[i] = i * (n_theta / count);
  return thetas;
}

std::vector<int> plotted_thetas(const Model& model) {
  return plotted_thetas(model.n_theta(), model.parameters.output.theta_count,
                        model.parameters.initial.zonal_test != ZonalTest::none);
}

bool is_ballooning_mode(const Model& model) {
  return !model.spectrum.has_zonal_modes() && model.parameters.resolution.box_size == 1;
}

bool writes_distribution(const Model& model) {
  return model.parameters.output.distribution && model.spectrum.n_toroidal == 1;
}

Diagnostics::Diagnostics(PlasmaState& state) : flux_meter(state.space), state_(state) {
  const PhaseSpace& space = state.space;
  if (space.model.parameters.output.moments) {
    weights_ = species_weights(space);
    thetas_ = {space.device, plotted_thetas(space.model)};
    moments_ = {space.device, 3 * thetas_.size() * space.view().n_species *
                                  space.view().n_toroidal * space.view().n_radial};
  }
  start();
}

void Diagnostics::start() {
  skip(2);
  skip(1);
}

void Diagnostics::skip(Offset steps_to_next_measurement) {
  if (!state_.space.model.parameters.output.exchange || steps_to_next_measurement > 2) return;
  state_.space.device.begin_phase(Phase::output);
  flux_meter.remember(state_);
}

std::vector<Complex> Diagnostics::past_fields(int age) const {
  const PhaseSpace& space = state_.space;
  return collect_modes(space, state_.field_history[age].download(), space.model.spectrum.n_radial,
                       Holders::all_velocity_ranks);
}

std::vector<Frequency> Diagnostics::frequencies() const {
  const std::vector<Complex> fields = past_fields(0);
  const std::vector<Complex> last = past_fields(1);
  if (!state_.space.team.is_root()) return {};
  return frequencies_of(state_.space.model, fields, last);
}

Measurement Diagnostics::measure() {
  const PhaseSpace& space = state_.space;
  const Model& model = space.model;
  const StatePointer h = state_.h();
  const Complex* fields = state_.field_history[0].data();
  space.device.begin_phase(Phase::output);

  Measurement result{};
  result.fields = past_fields(0);
  const std::vector<Complex> last = past_fields(1);
  const std::vector<Complex> earlier =
      is_ballooning_mode(model) ? past_fields(2) : std::vector<Complex>();
  result.fluxes = flux_meter.measure(state_, result.fields);
  if (!moments_.empty()) {
    space.device.launch(SampleMoments{space.view(), h, fields, weights_.data(), thetas_.data(),
                                      static_cast<int>(thetas_.size()), 1 / model.spectrum.rho,
                                      moments_.data()});
    result.moments = collect_modes(space, moments_.download(),
                                   thetas_.size() * space.view().n_species * space.view().n_radial,
                                   Holders::each_velocity_rank);
  }
  if (writes_distribution(model)) {
    const StateBuffer& big_h = state_.registers[1];
    space.device.launch(FormNonadiabatic{space.view(), h, fields, 1, big_h.data()});
    result.distribution = collect_velocities(space, big_h.download(space.state_size()));
  }
  if (!space.team.is_root()) return result;

  result.frequencies = frequencies_of(model, result.fields, last);
  if (model.parameters.initial.zonal_test == ZonalTest::none) {
    result.checksum = result.fluxes.checksum();
  } else {
    for (const Complex& value : result.fields) result.checksum += OneLane::abs(value);
  }
  if (is_ballooning_mode(model))
    result.parallel_electric = parallel_electric_field(model, result.fields, last, earlier);
  return result;
}

}  // namespace larmor
