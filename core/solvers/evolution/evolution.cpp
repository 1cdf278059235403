#include "solvers/evolution/evolution.hpp"

#include <algorithm>

#include "runtime/parallel/failure.hpp"
#include "solvers/evolution/rescaling.hpp"
#include "solvers/evolution/stability.hpp"
#include "solvers/stepping/initial_condition.hpp"

namespace larmor {

Evolution::Evolution(Model& model, Device& device, Team& team, EvolutionListener& listener,
                     std::function<bool()> should_stop)
    : space(model, device, team),
      state(space, Stepper::registers_for(model)),
      stepper(state),
      diagnostics(state),
      stop_rule(model),
      model_(model),
      ranks_(team.all),
      listener_(listener),
      should_stop_(std::move(should_stop)),
      timer_(device, team, listener) {
  set_initial_condition(space, state.h());
  state.start();
  diagnostics.start();
  position_.timeline.time_step = model.parameters.time.step;
}

void Evolution::resume(const Origin& origin) {
  origin_ = origin;
  position_ = origin.position;
  // A mode that had decayed to nothing would pass for stable in the new plasma too.
  if (is_linear() && origin.has_new_physics) {
    rescale_modes(state, diagnostics, 1e-6, largest_written_field(model_));
  }
  check_range(model_, state.size(), position_.time());
}

bool Evolution::run(int pause_after) {
  if (!std::exchange(has_set_off_, true)) set_off();
  for (int rows = 0; is_under_way() && !ranks_.any(should_stop_());) {
    // A row has checked every step so far.
    if (rows > 0 && rows == pause_after) {
      timer_.publish();
      return true;
    }
    if (take_step()) ++rows;
    try_shorter_step();
  }
  check_queued_steps();
  timer_.publish(true);
  return false;
}

void Evolution::set_off() {
  if (!origin_) position_.head_for(model_.parameters.time.max_time);
  checked_step_ = position_.step;
  last_step_ = position_.last_step();
  timer_.start(position_, last_step_);
  if (is_linear() && origin_ && origin_->keeps_history) judge_restored_mode();
}

// Returns whether it made a row.
bool Evolution::take_step() {
  const Offset next_row = position_.last_print_step + model_.parameters.output.print_step;
  const Offset steps_to_row = std::max<Offset>(next_row - position_.step - 1, 0);
  const auto substeps = [&] { return stepper.integrator.accepted + stepper.integrator.rejected; };
  const Offset earlier_substeps = substeps();

  std::optional<Measurement> measurement;
  const auto observe = [&] {
    if (steps_to_row == 0) {
      measurement = diagnostics.measure();
    } else {
      diagnostics.skip(steps_to_row * model_.step_division);
    }
  };
  if (is_linear()) {
    advance_linearly(steps_to_row);
    observe();
  } else {
    stepper.advance(observe);
    ++position_.step;
  }
  if (position_.step == last_step_) position_.outcome = Outcome::completed;
  const bool has_row = measurement.has_value();
  if (has_row) add_row(std::move(*measurement));

  const bool is_due = timer_.end_step(substeps() - earlier_substeps, has_row);
  if (is_due || position_.step - checked_step_ >= ErrorLog::capacity) {
    if (!has_row) check_queued_steps();
    timer_.publish();
  }
  return has_row;
}

StepError Evolution::check_queued_steps() {
  const Timeline& timeline = position_.timeline;
  StepError last{};
  for (const StepError& error : stepper.errors.take()) {
    ++checked_step_;
    check_step(model_, error, checked_step_ - timeline.origin_step,
               timeline.time_at(checked_step_));
    last = error;
  }
  return last;
}

void Evolution::add_row(Measurement measurement) {
  space.device.begin_phase(Phase::output);
  const PrintStep row{position_.step, position_.time(), check_queued_steps(),
                      stepper.integrator.substep, std::move(measurement)};
  std::optional<Outcome> verdict;
  on_root(ranks_, [&] {
    listener_.measured(row);
    verdict = stop_rule.verdict_after(row);
  });
  settle(verdict);
  position_.last_print_step = position_.step;
}

void Evolution::settle(std::optional<Outcome> roots_verdict) {
  position_.outcome = roots_verdict.value_or(position_.outcome);
  ranks_.broadcast_value(position_.outcome);
}

}  // namespace larmor
