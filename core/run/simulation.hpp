#pragma once

#include <chrono>

#include "checkpoint/checkpointer.hpp"
#include "output/cgyro_files.hpp"
#include "output/reporter.hpp"
#include "run/options.hpp"
#include "run/step_clock.hpp"

namespace larmor {

// One attempt at a run: the time loop, and what it measures and writes. Every rank
// runs it, and only the root has files and a console.
class Simulation {
 public:
  Simulation(const Model& model, Device& device, Team& team, const Options& options,
             const CheckpointStore& store, const Reporter& reporter);

  // Takes up the state and the output files where the checkpoint left them, and fixes the end.
  void start(const Survey& survey, std::optional<double> until, const Layout& layout);

  // All ranks stop after the step in which `should_stop` holds on any.
  Outcome run(const std::function<bool()>& should_stop);

 private:
  bool is_under_way() const { return position_.outcome == Outcome::stopped; }
  void advance_to_end(const std::function<bool()>& should_stop);
  void take_step();
  StepError check_queued_steps();
  void print(Measurement measurement);
  std::optional<Outcome> settled_outcome(const Measurement& measurement) const;
  void finish();
  SavedCheckpoint save();
  void publish_times(bool flush = false);

  const Model& model_;
  Device& device_;
  Team& team_;
  const Options& options_;
  Reporter reporter_;
  std::chrono::steady_clock::time_point created_ = std::chrono::steady_clock::now();
  PhaseSpace space_;
  Stepper stepper_;
  Diagnostics diagnostics_;
  Checkpointer checkpointer_;
  CgyroFiles files_;
  Position position_;
  Offset last_step_ = 0;
  Offset checked_step_ = 0;
  int prints_since_checkpoint_ = 0;
  StepClock clock_;
  std::vector<StepRecord> unpublished_;  // their times are still with the device
  PhaseTimes since_print_;
};

}  // namespace larmor
