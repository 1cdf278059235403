#include "solvers/stepping/stepper.hpp"

#include <algorithm>
#include <cassert>

#include "solvers/stepping/initial_condition.hpp"
#include "solvers/stepping/step_kernels.hpp"

namespace larmor {
namespace {

// A step's entries in the log of norms.
enum Norm { integration_norm, field_norm, state_norm, norms_per_step };

// A state that is exactly zero has no error.
double ratio(double error, double size) { return error == 0 ? 0 : error / size; }

}  // namespace

Stepper::Stepper(const PhaseSpace& phase_space)
    : space(phase_space),
      integrator(space.device, space.model.parameters.time, space.team.all),
      registers(space.device, integrator.n_registers(),
                register_size(space.model, space.decomposition, space.team.position),
                space.precision()),
      field_solver(space),
      right_hand_side_(space),
      field_norms_(space.device, field_solver.fields().size()),
      norms_(space.device, norms_per_step),
      norm_log_(space.device, std::size_t{max_queued_steps} * norms_per_step),
      norms_logged_(space.device, 1) {
  follow_time_step();
  for (Buffer<Complex>& fields : field_history) fields = {space.device, field_norms_.size()};
  if (DiscreteShift::is_active(space.model)) shift.emplace(space);
  if (ZonalSource::is_active(space.model) && space.has_zonal_modes()) source.emplace(space);
  set_initial_condition(space, registers.state());
  start();
}

void Stepper::follow_time_step() {
  if (time_step_ == space.model.time_step()) return;
  time_step_ = space.model.time_step();
  integrator.set_step(time_step_);
  collisions_.reset();  // first, as there may be no room for both
  collisions_ = make_collision_step(space, registers);
}

void Stepper::start() {
  field_solver.solve(registers.state(), FieldSolver::Need::all_and_magnitude);
  for (std::size_t i = 0; i < field_history.size(); ++i) record_fields(norms_.data());
  norms_.zero();
  if (source) source->lag.zero();
}

// The source changed h after the last step's fields were solved, and they are the next step's.
void Stepper::resume() {
  if (source) field_solver.fields().upload(field_history[0].download());
}

void Stepper::advance(const std::function<void()>& observe) {
  assert(queued_steps_ < max_queued_steps);
  follow_time_step();
  ++queued_steps_;
  Complex* norms = norms_.data();
  const Complex* fields = field_solver.fields().data();

  integrator.advance(
      registers,
      [&](StatePointer h, bool at_start, const StageUpdate& update, Complex* stage_norms) {
        if (!at_start) field_solver.solve(h);
        const Complex* lag = at_start && source ? source->lag.data() : nullptr;
        right_hand_side_.advance({h, fields, field_solver.upwind_moment(), lag}, update,
                                 stage_norms, [&] {
                                   if (!update.is_last)
                                     field_solver.begin_next_window(update.targets[0]);
                                 });
      },
      [&] { return state_size(norms + state_norm); }, norms + integration_norm);

  if (collisions_need_fields(space.model, space.block)) {
    field_solver.solve(registers.state(), FieldSolver::Need::fields);
  }
  space.device.begin_phase(Phase::collisions);
  collisions_->apply(registers, fields);
  if (shift) shift->advance(registers.state());

  field_solver.solve(registers.state(), FieldSolver::Need::all_and_magnitude);
  record_fields(norms + field_norm);
  ++steps_taken;
  observe();

  if (source) {
    source->apply(registers.state(), steps_taken);
    field_solver.refresh_zonal_moments(registers.state());
  }
  space.device.begin_phase(Phase::fields);
  field_solver.accumulate_magnitude(norms + state_norm);
  space.device.launch(LogNorms{norms_per_step, norms, norm_log_.data(), norms_logged_.data()});
}

double Stepper::state_size(Complex* scratch) {
  Complex size{};
  field_solver.accumulate_magnitude(scratch);
  space.device.download(&size, scratch, sizeof size);
  space.device.zero(scratch, sizeof size);
  space.team.all.sum({&size, 1});
  return size.re;
}

void Stepper::record_fields(Complex* norms) {
  space.device.launch(RecordFields{space.view(), field_solver.fields().data(),
                                   field_history[0].data(), field_history[1].data(),
                                   field_history[2].data(), field_norms_.data()});
  space.device.accumulate(field_norms_.data(), static_cast<Offset>(field_norms_.size()), 1, norms);
  std::rotate(field_history.begin(), field_history.end() - 1, field_history.end());
}

std::vector<StepError> Stepper::take_errors() {
  std::vector<Complex> log = norm_log_.download(0, std::size_t{norms_per_step} * queued_steps_);
  // Every velocity rank has the fields, which multiplies their error and their size alike.
  space.team.all.sum(log);
  std::vector<StepError> errors;
  for (const Complex* norms = log.data(); norms < log.data() + log.size();
       norms += norms_per_step) {
    errors.push_back({ratio(norms[field_norm].re, norms[field_norm].im),
                      ratio(norms[integration_norm].re, norms[state_norm].re),
                      norms[state_norm].re});
  }
  norms_logged_.zero();
  queued_steps_ = 0;
  return errors;
}

}  // namespace larmor
