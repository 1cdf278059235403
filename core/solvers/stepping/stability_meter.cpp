#include "solvers/stepping/stability_meter.hpp"

#include <algorithm>
#include <cmath>

#include "problem/model/rates.hpp"
#include "runtime/support/math.hpp"
#include "solvers/stepping/step_kernels.hpp"
#include "solvers/stepping/stride.hpp"

namespace larmor {
namespace {

// The same on any number of ranks.
double noise(Offset index) { return std::sin(square(static_cast<double>(1 + index % 100003))); }

void fill_with_noise(const PhaseSpace& space, StatePointer out) {
  const auto profiles = space.theta_table(space.view().n_pairs, [&](int t, int i) {
    return FillDistribution::Profile{
        noise(Offset{space.view().first_pair + i} * space.model.n_theta() + t), 0};
  });
  const auto shape = space.point_table([&](int t, int n, int p) {
    return space.model.spectrum.is_unused(n, p) ? 0 : noise(space.model.point(t, n, p));
  });
  space.device.launch(FillDistribution{space.view(), shape.data(), profiles.data(), out});
}

// The magnitude of the linear terms' largest eigenvalue, in cs/a, without shear, collisions or
// trapping. It is measured, because the fields' response can make a wave faster than any particle.
//
// By power iteration. One fast wave among thousands of slower ones takes most of these rounds to
// stand out.
double measure_linear_rate(PlasmaState& state) {
  constexpr int rounds = 100;
  constexpr int averaged = 24;
  const PhaseSpace& space = state.space;
  FieldSolver& solver = state.field_solver;
  LinearTerms terms(space, {.streaming = true, .drifts = true, .drive = true});
  StatePointer vector = state.registers[1].data();
  StatePointer next = state.registers[2].data();
  fill_with_noise(space, vector);

  double growth = 0;
  for (int round = 0; round <= rounds; ++round) {
    solver.solve(vector, FieldSolver::Need::all_and_magnitude);
    const double size = state.size();
    if (round > rounds - averaged) growth += std::log(size) / averaged;
    if (size == 0) break;
    terms.add_scaled(solver.perturbation(vector), {0, space.view().n_species}, 1 / size, {}, next);
    std::swap(vector, next);
  }
  solver.solve(state.h(), FieldSolver::Need::all_and_magnitude);
  return std::exp(growth);
}

double least_cost(const StableSteps& limits, double step) {
  const Stride stride = cheapest_stride(limits, step, most_steps_on_one_flow);
  return stride.cost(limits, step) / stride.steps;
}

}  // namespace

StabilityMeter::StabilityMeter(PlasmaState& state, int most_sources)
    : state_(state), linear_rate_(measure_linear_rate(state)) {
  const Model& model = state.space.model;
  if (!model.parameters.nonlinear) return;
  flow_.emplace(state.space, most_sources);
  orbits_.emplace(state.space, most_sources);
  beyond_orbits_ = std::max(0.0, linear_rate_ + shear_rate(model) - orbits_->rate_at_rest());
}

StableSteps StabilityMeter::measure(double step) {
  const Model& model = state_.space.model;
  if (!flow_) return {model, linear_rate_};
  const Buffer<Complex>& fields = state_.field_solver.fields();
  StableSteps limits(model, linear_rate_,
                     [&](double share) { return flow_->rates(fields, share); });

  // The orbits are measured only if that could save more than it costs, which on a small grid is
  // a twentieth of the steps. At best, the rates add as if they were unrelated.
  StableSteps at_best = limits;
  at_best.set_orbit_rate(std::hypot(limits.linear_rate, limits.flow_rate));
  if (least_cost(at_best, step) < 0.95 * least_cost(limits, step)) {
    limits.set_orbit_rate(orbits_->rate(fields.data()) + beyond_orbits_);
  }
  return limits;
}

}  // namespace larmor
