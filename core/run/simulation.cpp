#include "run/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "files/analysis/summarize.hpp"
#include "run/ending.hpp"
#include "runtime/parallel/failure.hpp"
#include "solvers/evolution/rescaling.hpp"
#include "solvers/evolution/stability.hpp"

namespace larmor {
namespace {

double seconds_since(std::chrono::steady_clock::time_point start, Device& device) {
  device.wait();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

Simulation::Simulation(Model& model, Device& device, Team& team, const Options& options,
                       const InputFiles& input, const CheckpointStore& store,
                       const Reporter& reporter, std::function<bool()> should_stop)
    : model_(model),
      device_(device),
      team_(team),
      options_(options),
      input_(input),
      reporter_(reporter),
      should_stop_(std::move(should_stop)),
      space_(model, device, team),
      stepper_(space_),
      diagnostics_(stepper_),
      checkpointer_(store, stepper_, diagnostics_),
      files_(model, options.directory, team.is_root()),
      books_(options, input.earlier) {}

Outcome Simulation::run(const Survey& survey, const Layout& layout) {
  const Course course = restore(survey);
  const Course::Beginning beginning = course.stepping.beginning;
  // Results stay as they are until there is a step to take.
  if (beginning == Course::Beginning::no_step ||
      (beginning != Course::Beginning::start && team_.all.any(should_stop_()))) {
    on_root(team_.all,
            [&] { finish_without_a_step(options_, model_, input_, position_, reporter_); });
    return position_.outcome;
  }

  begin(course, layout);
  try {
    if (is_linear() && course.stepping.from.keeps_history) judge_restored_mode(course);
    advance_to_end();
  } catch (const NumericalError& error) {
    files_.fail(error.what());
    throw;
  }

  // The initial condition is not worth a checkpoint, which would outlive the deck that it is of.
  const bool is_worth_saving = position_.step > 0 || !survey.is_fresh_start();
  if (is_under_way() || (is_worth_saving && model_.parameters.output.restart_step > 0)) {
    if (!checkpointer_.holds(position_)) reporter_.console.last_checkpoint(save());
  } else {
    on_root(team_.all, [&] { books_.finish_rows(files_.rows()); });
  }
  if (team_.is_root()) finish_run(options_, model_, position_, clock_.summary(), reporter_);
  return position_.outcome;
}

Notify Simulation::notify() const {
  return [this](bool warning, const std::string& message) { reporter_.notice(warning, message); };
}

// Which checkpoint is sound shows only as it is read, so the course is planned for each in turn.
Course Simulation::restore(const Survey& survey) {
  Course course;
  const auto plan = [&](const Candidate* candidate) {
    on_root(team_.all, [&] { course = CoursePlanner(options_, input_, model_).plan(candidate); });
    team_.all.broadcast_value(course.stepping);
    model_.step_division = course.stepping.step_division;
    return course.stepping.from;
  };
  position_ = checkpointer_.restore(survey, plan, notify()).position;
  // A mode that had decayed to nothing would pass for stable in the new plasma too.
  if (is_linear() && course.stepping.has_new_physics) {
    rescale_modes(stepper_, diagnostics_, 1e-6, largest_written_field(model_));
  }
  check_range(model_, stepper_.state_size(), position_.time());
  return course;
}

void Simulation::begin(const Course& course, const Layout& layout) {
  if (course.stepping.was_interrupted && !options_.until) {
    reporter_.notice(false, fmt::format("the run was interrupted, and keeps its end at t = {:g}; "
                                        "--until sets another",
                                        position_.end_time));
  }
  const Timeline& timeline = position_.timeline;
  checked_step_ = position_.step;
  last_step_ = is_under_way() ? timeline.step_nearest(position_.end_time) : position_.step;
  clock_ = StepClock(team_.all, position_.step + 1, last_step_, timeline);

  const double setup_seconds = seconds_since(created_, device_);
  on_root(team_.all, [&] {
    for (const std::string& remark : remarks_on(course)) reporter_.notice(false, remark);
    books_.begin(course, files_, notify());
    files_.start(setup_seconds);
  });
  checkpointer_.drop_unused();
  const Start start{device_.backend(), device_.description(),
                    position_.time(),  timeline.time_at(last_step_),
                    setup_seconds,     layout};
  reporter_.events.started(model_, start);
  reporter_.console.started(model_, start);
  drop_times();
}

void Simulation::advance_to_end() {
  const int period = model_.parameters.output.restart_step;
  while (is_under_way() && !team_.all.any(should_stop_())) {
    // Only ever due after a print step, which has checked every step so far.
    if (period > 0 && prints_since_checkpoint_ == period) {
      publish_times();
      device_.begin_phase(Phase::checkpoint);
      save();
    } else {
      take_step();
      try_shorter_step();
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
  const auto observe = [&] {
    if (steps_to_print == 0) {
      measurement = diagnostics_.measure();
    } else {
      diagnostics_.skip(steps_to_print * model_.step_division);
    }
  };
  if (is_linear()) {
    advance_linearly(steps_to_print);
    observe();
  } else {
    stepper_.advance(observe);
    ++position_.step;
  }
  if (position_.step == last_step_) position_.outcome = Outcome::completed;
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
    books_.note_row(row.measurement.checksum);
    reporter_.events.report(row);
    reporter_.console.report(row);
    position_.outcome = settled_outcome(row.measurement.frequencies).value_or(position_.outcome);
  });
  team_.all.broadcast_value(position_.outcome);
  position_.last_print_step = position_.step;
  ++prints_since_checkpoint_;
}

// Only the root has the frequencies and the files.
std::optional<Outcome> Simulation::settled_outcome(
    const std::vector<Frequency>& frequencies) const {
  if (!team_.is_root()) return std::nullopt;
  const Parameters& parameters = model_.parameters;
  const Offset first_row = books_.stretch().first_row;
  if (parameters.nonlinear && parameters.time.flux_tolerance > 0 &&
      is_time_to_decide(files_.rows() - first_row) &&
      is_flux_known(options_.directory, first_row, parameters.output.exchange,
                    parameters.time.flux_tolerance)) {
    return Outcome::converged;
  }
  if (model_.spectrum.n_toroidal > 1) return std::nullopt;
  if (frequencies[0].underflow) return Outcome::stable;
  if (frequencies[0].spread < parameters.time.frequency_tolerance) return Outcome::converged;
  return std::nullopt;
}

SavedCheckpoint Simulation::save() {
  const auto began = std::chrono::steady_clock::now();
  files_.flush();
  position_.rows = files_.rows();
  const Offset bytes = checkpointer_.save(position_);
  on_root(team_.all, [&] { books_.finish_rows(position_.rows); });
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

// Of work that is no part of the next step.
void Simulation::drop_times() {
  device_.end_step();
  device_.finished_steps();
  team_.sent = {};
}

}  // namespace larmor
