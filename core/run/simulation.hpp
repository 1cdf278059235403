#pragma once

#include <chrono>

#include "files/checkpoint/checkpointer.hpp"
#include "files/output/reporter.hpp"
#include "run/bookkeeper.hpp"
#include "run/step_clock.hpp"

namespace larmor {

// One attempt at a run: the time loop, and what it measures and writes. Every rank
// runs it, and only the root has files and a console.
class Simulation {
 public:
  // All ranks stop after the step in which `should_stop` holds on any.
  Simulation(Model& model, Device& device, Team& team, const Options& options,
             const InputFiles& input, const CheckpointStore& store, const Reporter& reporter,
             std::function<bool()> should_stop);

  Outcome run(const Survey& survey, const Layout& layout);

 private:
  bool is_under_way() const { return position_.outcome == Outcome::stopped; }
  bool is_linear() const { return !model_.parameters.nonlinear; }
  Notify notify() const;
  Course restore(const Survey& survey);
  void begin(const Course& course, const Layout& layout);
  void advance_to_end();
  void take_step();
  StepError check_queued_steps();
  void print(Measurement measurement);
  std::optional<Outcome> settled_outcome(const std::vector<Frequency>& frequencies) const;
  SavedCheckpoint save();
  void publish_times(bool flush = false);
  void drop_times();

  void advance_linearly(Offset steps_to_print);
  void judge_restored_mode(const Course& course);
  void try_shorter_step();
  void divide_steps(int division, double error);

  Model& model_;
  Device& device_;
  Team& team_;
  const Options& options_;
  const InputFiles& input_;
  Reporter reporter_;
  std::function<bool()> should_stop_;
  std::chrono::steady_clock::time_point created_ = std::chrono::steady_clock::now();
  PhaseSpace space_;
  Stepper stepper_;
  Diagnostics diagnostics_;
  Checkpointer checkpointer_;
  CgyroFiles files_;
  Bookkeeper books_;
  Position position_;
  Offset last_step_ = 0;
  Offset checked_step_ = 0;
  int prints_since_checkpoint_ = 0;
  StepClock clock_;
  std::vector<StepRecord> unpublished_;  // their times are still with the device
  PhaseTimes since_print_;
};

}  // namespace larmor
