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
  position_.timeline.time_step = model.stepping.step;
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
  last_step_ = position_.last_step();
  timer_.start(position_, last_step_);
  if (is_linear() && origin_ && origin_->keeps_history) judge_restored_mode();
}

Offset Evolution::steps_to_row() const {
  return std::max<Offset>(position_.last_print_step + model_.steps_per_row - position_.step, 1);
}

// Returns whether it made a row.
bool Evolution::take_step() {
  const Offset earlier_step = position_.step;
  const Offset row_step = position_.step + steps_to_row();
  const auto substeps = [&] { return stepper.integrator.accepted + stepper.integrator.rejected; };
  const Offset earlier_substeps = substeps();

  std::optional<Measurement> measurement;
  const auto observe = [&] {
    if (position_.step == row_step) {
      measurement = diagnostics.measure();
    } else {
      diagnostics.skip((row_step - position_.step) * model_.step_division);
    }
  };
  if (is_linear()) {
    advance_linearly();
    observe();
  } else if (model_.stepping.automatic) {
    // A row looks back over three single steps, which go with the stride before them. The run's end
    // cuts none of that short, since a longer run would not have been cut there.
    constexpr int singles = 3;
    for (bool follows_on = false;; follows_on = true) {
      position_.step += stepper.stride(std::max<Offset>(steps_to_row() - singles, 1), follows_on);
      observe();
      if (position_.step == row_step || steps_to_row() > singles) break;
      unchecked_steps_.push_back(position_.step);
    }
  } else {
    ++position_.step;
    stepper.advance(observe);
  }
  unchecked_steps_.push_back(position_.step);
  if (position_.step >= last_step_) position_.outcome = Outcome::completed;
  const bool has_row = measurement.has_value();
  if (has_row) add_row(std::move(*measurement));

  const bool is_due =
      timer_.end_step(position_.step - earlier_step, substeps() - earlier_substeps, has_row);
  if (is_due || std::ssize(unchecked_steps_) >= ErrorLog::capacity) {
    if (!has_row) check_queued_steps();
    timer_.publish();
  }
  return has_row;
}

StepError Evolution::check_queued_steps() {
  const Timeline& timeline = position_.timeline;
  const std::vector<StepError> errors = stepper.errors.take();
  const std::vector<Offset> steps = std::exchange(unchecked_steps_, {});
  for (std::size_t i = 0; i < errors.size(); ++i) {
    check_step(model_, errors[i], steps.at(i) - timeline.origin_step, timeline.time_at(steps[i]));
  }
  return errors.empty() ? StepError{} : errors.back();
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
