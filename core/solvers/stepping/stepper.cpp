#include "solvers/stepping/stepper.hpp"

namespace larmor {
namespace {

TermChoice explicit_terms_of(const Model& model) {
  TermChoice terms = TermChoice::all();
  terms.collisions = false;
  terms.trapping = model.stepping.explicit_trapping;
  return terms;
}

}  // namespace

int Stepper::registers_for(const Model& model) { return StagePlan(model).n_registers; }

Stepper::Stepper(PlasmaState& stepped)
    : state(stepped),
      integrator(state.space.device, state.space.model.stepping, StagePlan(state.space.model),
                 state.space.team.all),
      errors(state.space.device, state.space.team.all),
      explicit_terms_(state.space, state.field_solver, explicit_terms_of(state.space.model),
                      integrator.most_sources()) {
  if (state.space.model.stepping.automatic) {
    automatic_.emplace(state, explicit_terms_, integrator, errors.integration_norms());
  }
  follow_time_step();
}

void Stepper::advance(const std::function<void()>& observe) {
  if (automatic_) {
    stride(1);
    return observe();
  }
  follow_time_step();

  // h ← h + ∫ (streaming + drifts + drive + shear + bracket) dt, over Δt
  take_explicit_step();

  // H ← H′, where (I − P − Δt·C/2)·H′ = (I − P + Δt·C/2)·H and C = collisions + trapping
  take_implicit_step();

  // h(p) ← h(p ± 1), in each mode whose kx has drifted by half a spacing
  if (state.shift) state.shift->advance(state.h());

  // φ, A∥, B∥ ← Maxwell's equations for h
  state.record_fields(errors.field_norms());
  ++state.steps_taken;
  observe();

  // h(p = ±1, n = 0) ← h − ν·Δt·(the running mean of h)
  if (state.source) apply_source();

  log_errors();
}

int Stepper::stride(Offset most_steps, bool follows_on) {
  follow_time_step();
  const int steps = automatic_->advance(*implicit_step_, most_steps, follows_on);
  state.record_fields(errors.field_norms());
  log_errors();
  return steps;
}

double Stepper::carried_substep() const {
  return automatic_ && state.space.model.parameters.nonlinear ? automatic_->wave_step
                                                              : integrator.substep;
}

void Stepper::resume_automatic_steps(double carried) {
  if (automatic_) automatic_->wave_step = carried;
}

void Stepper::follow_time_step() {
  if (time_step_ == state.space.model.time_step()) return;
  time_step_ = state.space.model.time_step();
  integrator.set_step(time_step_);
  implicit_step_.reset();  // first, as there may be no room for both
  implicit_step_ = make_collision_step(state.space, state.registers);
}

// The first stage has the last step's fields, which date from before its source.
void Stepper::take_explicit_step() {
  const auto stage = [&](StatePointer h, bool at_start, const StageUpdate& update, Complex* norms) {
    if (!at_start) state.field_solver.solve(h);
    const Complex* removed = at_start && state.source ? state.source->removed.data() : nullptr;
    explicit_terms_.advance(h, removed, update, norms);
  };
  const auto state_size = [&] { return state.size(); };
  integrator.advance(state.registers, stage, state_size, errors.integration_norms());
}

void Stepper::take_implicit_step() {
  if (collisions_need_fields(state.space.model, state.space.block)) {
    state.field_solver.solve(state.h(), FieldSolver::Need::fields);
  }
  state.space.device.begin_phase(Phase::collisions);
  implicit_step_->apply(state.registers, state.field_solver.fields().data());
}

void Stepper::apply_source() {
  state.source->apply(state.h(), state.steps_taken);
  state.field_solver.refresh_zonal_moments(state.h());
}

void Stepper::log_errors() {
  state.space.device.begin_phase(Phase::fields);
  state.field_solver.accumulate_magnitude(errors.state_norm());
  errors.end_step();
}

}  // namespace larmor
