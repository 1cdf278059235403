#include "run/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/summarize.hpp"
#include "parallel/failure.hpp"
#include "run/stability.hpp"
#include "run/summary_file.hpp"

namespace larmor {
namespace {

double seconds_since(std::chrono::steady_clock::time_point start, Device& device) {
  device.wait();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::string describe(Outcome outcome, const Model& model, double time) {
  if (outcome == Outcome::stopped) {
    return fmt::format("stopped on request at t = {:g}; run it again to go on", time);
  }
  if (outcome == Outcome::converged && model.parameters.nonlinear) {
    return fmt::format("the energy flux met FLUX_TOL at t = {:g}", time);
  }
  if (outcome == Outcome::converged) return fmt::format("converged at t = {:g}", time);
  if (outcome == Outcome::stable) {
    return fmt::format("stable: the mode had decayed to underflow at t = {:g}", time);
  }
  const bool seeks_flux = model.parameters.nonlinear && model.parameters.time.flux_tolerance > 0;
  const bool seeks_frequency = !model.spectrum.has_zonal_modes();
  return fmt::format("reached t = {:g}{}", time,
                     seeks_flux        ? " without meeting FLUX_TOL"
                     : seeks_frequency ? " without meeting FREQ_TOL"
                                       : "");
}

// docs/restart.md states these rules.
void choose_end(Position& position, double max_time, std::optional<double> until) {
  if (until && position.has_settled() && *until <= position.end_time) return;
  if (until) {
    position.end_time = *until;
  } else if (position.outcome != Outcome::stopped) {
    position.end_time = position.time() + max_time;
  }
  const bool has_steps_left = position.step < position.timeline.step_nearest(position.end_time);
  position.outcome = has_steps_left ? Outcome::stopped : Outcome::completed;
}

}  // namespace

Simulation::Simulation(const Model& model, Device& device, Team& team, const Options& options,
                       const CheckpointStore& store, const Reporter& reporter)
    : model_(model),
      device_(device),
      team_(team),
      options_(options),
      reporter_(reporter),
      space_(model, device, team),
      stepper_(space_),
      diagnostics_(stepper_),
      checkpointer_(store, stepper_, diagnostics_),
      files_(model, options.directory, team.is_root()) {}

void Simulation::start(const Survey& survey, std::optional<double> until, const Layout& layout) {
  const Notify notify = [&](bool warning, const std::string& message) {
    reporter_.notice(warning, message);
  };
  position_ = checkpointer_.restore(survey, notify);
  check_range(model_, stepper_.state_size(), position_.time());
  if (is_under_way() && !until) {
    notify(false, fmt::format("the run was interrupted, and keeps its end at t = {:g}; --until "
                              "sets another",
                              position_.end_time));
  }
  choose_end(position_, model_.parameters.time.max_time, until);
  const Timeline& timeline = position_.timeline;
  checked_step_ = position_.step;
  last_step_ = is_under_way() ? timeline.step_nearest(position_.end_time) : position_.step;
  clock_ = StepClock(team_.all, position_.step + 1, last_step_, timeline);

  const double setup_seconds = seconds_since(created_, device_);
  on_root(team_.all, [&] { files_.start(position_.rows, setup_seconds, notify); });
  const Start start{device_.backend(), device_.description(),
                    position_.time(),  timeline.time_at(last_step_),
                    setup_seconds,     layout};
  reporter_.events.started(model_, start);
  reporter_.console.started(model_, start);
}

Outcome Simulation::run(const std::function<bool()>& should_stop) {
  // Set-up is not part of the first step.
  device_.end_step();
  device_.finished_steps();
  team_.sent = {};
  try {
    advance_to_end(should_stop);
  } catch (const NumericalError& error) {
    files_.fail(error.what());
    throw;
  }

  const bool wants_checkpoint = is_under_way() || model_.parameters.output.restart_step > 0;
  if (wants_checkpoint && !checkpointer_.holds(position_.step)) {
    reporter_.console.last_checkpoint(save());
  }
  if (team_.is_root()) finish();
  return position_.outcome;
}

void Simulation::finish() {
  const std::string message = describe(position_.outcome, model_, position_.time());
  files_.finish(position_.outcome);
  // Before the last event, so that whoever waits for that finds it.
  const RunSummary summary = write_summary(options_, {name_of(position_.outcome), message});
  reporter_.events.finished(position_.outcome, message, clock_.summary());
  reporter_.console.finished(message, clock_.summary());
  for (const Doubt& doubt : summary.warnings) reporter_.console.notice(true, doubt.message);
  reporter_.console.answer(answer_lines(summary));
}

void Simulation::advance_to_end(const std::function<bool()>& should_stop) {
  const int period = model_.parameters.output.restart_step;
  while (is_under_way() && !team_.all.any(should_stop())) {
    // Only ever due after a print step, which has checked every step so far.
    if (period > 0 && prints_since_checkpoint_ == period) {
      publish_times();
      device_.begin_phase(Phase::checkpoint);
      save();
    } else {
      take_step();
    }
  }
  check_queued_steps();
  publish_times(true);
}

void Simulation::take_step() {
  const Offset next_print = position_.last_print_step + model_.parameters.output.print_step;
  const Offset steps_to_print = std::max<Offset>(next_print - position_.step - 1, 0);
  std::optional<Measurement> measurement;
  const auto substeps = [&] { return stepper_.integrator.accepted + stepper_.integrator.rejected; };
  const Offset earlier_substeps = substeps();
  stepper_.advance([&] {
    if (steps_to_print == 0) {
      measurement = diagnostics_.measure();
    } else {
      diagnostics_.skip(steps_to_print);
    }
  });
  if (++position_.step == last_step_) position_.outcome = Outcome::completed;
  if (measurement) print(std::move(*measurement));
  device_.end_step();
  unpublished_.push_back({.sent = std::exchange(team_.sent, {}),
                          .substeps = substeps() - earlier_substeps,
                          .has_row = measurement.has_value()});

  // A row has just emptied the device's queue, so it is the better moment to read its clock.
  const bool is_due =
      std::ssize(unpublished_) * (measurement ? 2 : 1) >= clock_.steps_between_updates();
  if (measurement) {
    if (is_due) publish_times();
  } else if (position_.step - checked_step_ >= Stepper::max_queued_steps ||
             (device_.is_timing() && is_due)) {
    check_queued_steps();
    publish_times();
  }
}

StepError Simulation::check_queued_steps() {
  const Timeline& timeline = position_.timeline;
  StepError last{};
  for (const StepError& error : stepper_.take_errors()) {
    ++checked_step_;
    check_step(model_, error, checked_step_ - timeline.origin_step,
               timeline.time_at(checked_step_));
    last = error;
  }
  return last;
}

void Simulation::print(Measurement measurement) {
  device_.begin_phase(Phase::output);
  const PrintStep row{position_.step, position_.time(), check_queued_steps(),
                      stepper_.integrator.substep, std::move(measurement)};
  on_root(team_.all, [&] {
    files_.add(row);
    reporter_.events.report(row);
    reporter_.console.report(row);
    position_.outcome = settled_outcome(row.measurement).value_or(position_.outcome);
  });
  team_.all.broadcast_value(position_.outcome);
  position_.last_print_step = position_.step;
  ++prints_since_checkpoint_;
}

std::optional<Outcome> Simulation::settled_outcome(const Measurement& measurement) const {
  const Parameters& parameters = model_.parameters;
  if (parameters.nonlinear && parameters.time.flux_tolerance > 0 &&
      is_time_to_decide(files_.rows()) &&
      is_flux_known(options_.directory, parameters.output.exchange,
                    parameters.time.flux_tolerance)) {
    return Outcome::converged;
  }
  if (model_.spectrum.n_toroidal > 1) return std::nullopt;
  const Frequency& frequency = measurement.frequencies[0];
  if (frequency.underflow) return Outcome::stable;
  if (frequency.spread < parameters.time.frequency_tolerance) return Outcome::converged;
  return std::nullopt;
}

SavedCheckpoint Simulation::save() {
  const auto began = std::chrono::steady_clock::now();
  files_.flush();
  position_.rows = files_.rows();
  const Offset bytes = checkpointer_.save(position_);
  prints_since_checkpoint_ = 0;
  const SavedCheckpoint saved{position_.step, position_.time(), bytes,
                              seconds_since(began, device_)};
  reporter_.events.checkpoint(saved);
  return saved;
}

void Simulation::publish_times(bool flush) {
  std::vector<StepRecord> steps = std::exchange(unpublished_, {});
  const std::vector<PhaseTimes> times = device_.finished_steps();
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (device_.is_timing()) since_print_ += steps[i].times = times.at(i);
    if (steps[i].has_row) files_.add_timing(std::exchange(since_print_, {}));
  }
  if (!device_.is_timing()) return;
  const auto peak_bytes = [&] { return device_.peak_bytes(); };
  for (const StepBatch& batch : clock_.add(steps, peak_bytes, flush)) {
    reporter_.events.steps(batch);
    reporter_.console.steps(batch);
  }
}

}  // namespace larmor
