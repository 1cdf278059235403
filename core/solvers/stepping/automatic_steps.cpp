#include "solvers/stepping/automatic_steps.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/support/error.hpp"

namespace larmor {

AutomaticSteps::AutomaticSteps(PlasmaState& state, RightHandSide& explicit_terms,
                               RungeKutta& integrator, Complex* norms)
    : wave_step(most_steps_on_one_flow * state.space.model.time_step()),
      state_(state),
      model_(state.space.model),
      explicit_terms_(explicit_terms),
      integrator_(integrator),
      norms_(norms),
      fast_species_{FastSpecies(model_).first, FastSpecies(model_).count},
      streaming_(state.space, {.streaming = true}),
      rk4_{tableau_of(Integrator::rk4),
           model_.parameters.nonlinear ? StagePlan::rk4_that_can_go_back() : StagePlan(model_)},
      five_stages_{five_stage_tableau(), StagePlan(five_stage_tableau())},
      meter_(state, integrator.most_sources()),
      limits_(meter_.measure(model_.time_step())) {
  if (model_.parameters.nonlinear) stage_meter_.emplace(state.space);
}

int AutomaticSteps::advance(CollisionStep& collisions, Offset most_steps, bool follows_on) {
  const double step = model_.time_step();
  const bool has_flow = model_.parameters.nonlinear;
  if (!has_flow && !model_.spectrum.has_zonal_modes()) {
    // This order has the symmetric one's eigenvalues, and rounds its steps up only once.
    collide(collisions);
    integrate(step);
    return 1;
  }

  if (has_flow && (!follows_on || is_flow_stale())) measure_flow();
  const Stride stride = cheapest_stride(limits_, step, most_steps);
  set_split(stride.slow_turns > 0);
  for (const Stride::Turn& turn : stride.turns(state_.steps_taken)) {
    // h ← h + ∫ (the fast species' streaming) dt, or the same for all the explicit terms
    is_split_ ? stream(turn.wait * step) : integrate(turn.wait * step);

    // h ← h + ∫ (other streaming + drifts + drive + shear + bracket) dt, over their turn
    if (turn.term == Stride::Term::slow) take_slow_turn(stride.steps * step / stride.slow_turns);

    // h ← h + ∫ (collisions + trapping + shift + source) dt, over a step
    if (turn.term == Stride::Term::collisions) collide(collisions);
  }
  // Rows show this, since the last step before one is no guide to the others.
  integrator_.set_step(
      is_split_ ? limits_.slow
                : std::min(has_flow ? limits_.whole_in_five_stages : limits_.whole, step));
  return stride.steps;
}

void AutomaticSteps::measure_flow() {
  limits_ = meter_.measure(model_.time_step());
  limits_.allow_for_wave(wave_step);
  steps_on_this_flow_ = 0;
  constexpr double hopeless = 1e4;
  if (limits_.whole * hopeless > std::min(model_.time_step(), limits_.fast)) return;
  throw NumericalError(
      "the flow has grown without limit, and no time step can follow it. Turbulence that does not "
      "saturate may need a larger box, more modes or a lower BETAE_UNIT. At the start, lower AMP.");
}

bool AutomaticSteps::is_flow_stale() const { return steps_on_this_flow_ >= most_steps_on_one_flow; }

void AutomaticSteps::set_split(bool is_split) {
  if (std::exchange(is_split_, is_split) == is_split) return;
  explicit_terms_.leave_out_streaming(is_split ? fast_species_ : Interval{});
}

// For a linear operator L, a step δ of RK4 is h ← h + δL·(h + δL/2·(h + δL/3·(h + δL/4·h))).
void AutomaticSteps::stream(double time) {
  FieldSolver& solver = state_.field_solver;
  const StatePointer h = state_.h();
  const FastSteps steps(time, limits_);
  for (int step = 0; step < steps.count; ++step) {
    StatePointer inner = h;
    for (int divisor = steps.order; divisor >= 1; --divisor) {
      const StatePointer outer = divisor == 1 ? h : state_.registers[1 + divisor % 2].data();
      streaming_.add_scaled(solver.perturbation(inner), fast_species_, time / steps.count / divisor,
                            h, outer);
      solver.solve_again(outer, fast_species_);
      inner = outer;
    }
  }
}

// It is one step, unless the stride has met a wave that is too fast for that.
void AutomaticSteps::take_slow_turn(double time) {
  while (time > 0) {
    const double length = time / steps_to_cover(time, limits_.slow);
    if (try_explicit_step(rk4_, length)) time -= length;
  }
}

void AutomaticSteps::integrate(double time) {
  while (time > 0) {
    if (is_flow_stale()) measure_flow();
    const WholeSteps steps(time, limits_);
    if (try_explicit_step(steps.of_five_stages > 0 ? five_stages_ : rk4_, steps.first_length))
      time = steps.count == 1 ? 0 : time - steps.first_length;
  }
}

// Returns false, with h as it was and shorter limits, if the step would have made a wave grow.
bool AutomaticSteps::try_explicit_step(const Method& method, double length) {
  FieldSolver& solver = state_.field_solver;
  const auto prepare = [&](int stage, StatePointer h) {
    solver.solve(h);
    if (!stage_meter_ || stage > StageMeter::last_stage) return true;
    stage_meter_->record(method.tableau, stage, solver.fields().data());
    return stage < StageMeter::last_stage ||
           allow_for_waves(static_cast<int>(method.plan.stages.size()), length);
  };
  const auto slope = [&](StatePointer h, bool /*at_start*/, const StageUpdate& update,
                         Complex* norms) { explicit_terms_.advance(h, nullptr, update, norms); };
  if (stage_meter_) {
    stage_meter_->record(method.tableau, 0, solver.fields().data());
    ++steps_on_this_flow_;
  }
  integrator_.set_step(length);
  const bool is_taken =
      integrator_.try_step(method.plan, length, state_.registers, prepare, slope, norms_);
  solver.solve(state_.h());
  return is_taken;
}

// Returns whether the step under way is short enough. A wave that the steps have damped is unseen,
// but would grow again in longer ones. So they lengthen slowly, and meet it while it grows slowly.
bool AutomaticSteps::allow_for_waves(int stages, double length) {
  constexpr double recovery = 1.003;
  wave_step = std::min(recovery * wave_step, most_steps_on_one_flow * model_.time_step());
  const double rate = stage_meter_->phase_per_step() / length;
  wave_step = std::min(wave_step, limits_.step_for_wave(rate, length, stages).value_or(HUGE_VAL));
  limits_.allow_for_wave(wave_step);
  constexpr double within_margin = 1.08;
  return length <= within_margin * (stages == 5 ? limits_.whole_in_five_stages
                                    : is_split_ ? limits_.slow
                                                : limits_.whole);
}

void AutomaticSteps::collide(CollisionStep& collisions) {
  state_.space.device.begin_phase(Phase::collisions);
  collisions.apply_to_second_order(state_.registers, state_.field_solver);
  if (state_.shift) state_.shift->advance(state_.h());
  ++state_.steps_taken;
  if (state_.source) state_.source->apply(state_.h(), state_.steps_taken);
  state_.field_solver.solve(state_.h());
}

}  // namespace larmor
