// What only a linear run does: it keeps its modes in range, and divides a step that is too long.

#include <fmt/core.h>

#include <cmath>

#include "files/analysis/eigenvalues.hpp"
#include "run/simulation.hpp"
#include "runtime/parallel/failure.hpp"
#include "solvers/evolution/rescaling.hpp"
#include "solvers/evolution/stability.hpp"
#include "solvers/evolution/step_trial.hpp"

namespace larmor {

void Simulation::advance_linearly(Offset steps_to_print) {
  const int division = model_.step_division;
  if (division > 1) check_queued_steps();
  for (int left = division - 1; left > 0; --left) {
    stepper_.advance([&] { diagnostics_.skip(steps_to_print * division + left); });
    check_step(model_, stepper_.take_errors().front(),
               position_.step - position_.timeline.origin_step, position_.time());
  }
  stepper_.advance();
  ++position_.step;

  const bool is_row = steps_to_print == 0;
  if (!is_row && position_.step % steps_between_rescalings(model_) != 0) return;
  const double high = is_row ? largest_written_field(model_) : largest_stepped_field(model_);
  const std::vector<int> exponents = rescale_modes(stepper_, diagnostics_, 0, high);
  if (exponents.empty()) return;
  on_root(team_.all, [&] { books_.note_rescaling(position_.time(), files_.rows(), exponents); });
}

// The last attempt may have been stopped as it tried a shorter step, or its verdict have been lost
// to a later one that was killed.
void Simulation::judge_restored_mode(const Course& course) {
  if (is_under_way() && course.stepping.was_interrupted &&
      position_.last_print_step == position_.step) {
    position_.outcome = settled_outcome(diagnostics_.frequencies()).value_or(position_.outcome);
    team_.all.broadcast_value(position_.outcome);
  }
  try_shorter_step();
}

// A single mode that has met FREQ_TOL ends the run only if a shorter step agrees. Several modes are
// tried once, at the end.
void Simulation::try_shorter_step() {
  const bool is_single = model_.spectrum.n_toroidal == 1;
  if (!is_linear() || model_.parameters.initial.zonal_test != ZonalTest::none ||
      position_.outcome != (is_single ? Outcome::converged : Outcome::completed)) {
    return;
  }
  check_queued_steps();
  publish_times();
  const double spread = is_single ? HUGE_VAL : 10 * model_.parameters.time.frequency_tolerance;
  const std::optional<StepTrial::Result> trial =
      StepTrial(model_, stepper_, diagnostics_, should_stop_).run(spread, position_.time());
  drop_times();

  const bool has_steps_left = position_.step < last_step_;
  if (is_single && !(trial && trial->errors.at(0) <= most_step_error)) {
    position_.outcome = has_steps_left ? Outcome::stopped : Outcome::completed;
  }
  if (!trial) return;
  const Offset steps_to_row = model_.parameters.output.print_step;
  constexpr int most_division = 1 << 16;
  if (is_under_way() && position_.step + steps_to_row <= last_step_ &&
      trial->division <= most_division) {
    return divide_steps(trial->division, trial->errors.at(0));
  }
  if (is_under_way()) position_.outcome = Outcome::completed;
  on_root(team_.all, [&] { books_.note_step_errors(trial->errors); });
}

void Simulation::divide_steps(int division, double error) {
  model_.step_division = division;
  position_.forget_past();
  stepper_.start();
  diagnostics_.start();
  on_root(team_.all, [&] { books_.divide_steps(position_.time(), files_.rows(), division); });
  reporter_.notice(false,
                   fmt::format("at t = {:g} the mode is steady, but a shorter step moves its "
                               "eigenvalue by {:.3g}%: going on with DELTA_T divided by {}",
                               position_.time(), 100 * error, division));
}

}  // namespace larmor
