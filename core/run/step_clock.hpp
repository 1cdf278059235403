#pragma once

#include <functional>

#include "files/checkpoint/position.hpp"
#include "files/output/progress.hpp"
#include "runtime/parallel/communicator.hpp"

namespace larmor {

// What one step cost this rank.
struct StepRecord {
  PhaseTimes times{};
  Traffic sent;
  Offset substeps = 0;
  bool has_row = false;  // of output
};

// Gathers all ranks' steps into batches, and estimates the time that is left. Every rank makes the
// same calls and gets the same results.
class StepClock {
 public:
  StepClock() = default;

  // The attempt takes steps `first_step` to `last_step`.
  StepClock(Communicator ranks, Offset first_step, Offset last_step, const Timeline& timeline);

  // Takes the next steps, and returns the batches that they fill, or with `flush` all that is left.
  // A GPU's driver is slow to say how much memory is in use, so that is asked once for each batch.
  std::vector<StepBatch> add(const std::vector<StepRecord>& steps,
                             const std::function<std::size_t()>& peak_bytes, bool flush);

  // How many steps may be queued before progress should be shown again.
  Offset steps_between_updates() const;

  // Of the batches so far.
  const Summary& summary() const { return summary_; }

 private:
  StepBatch close_batch(std::size_t peak_bytes);

  Communicator ranks_;
  Offset first_step_ = 0;
  Offset last_step_ = 0;
  Timeline timeline_;
  Offset count_ = 0;
  double seconds_ = 0;
  double batch_seconds_ = 0;
  StepBatch batch_;  // this rank's part
  Summary summary_;
};

}  // namespace larmor
