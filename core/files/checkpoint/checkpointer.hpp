#pragma once

#include "files/checkpoint/resumption.hpp"
#include "files/checkpoint/state_io.hpp"
#include "files/output/progress.hpp"
#include "solvers/stepping/stepper.hpp"

namespace larmor {

// Saves and restores a run. It orders what one process does once (the store, the headers) and what
// every process does for its own records (StateIo).
class Checkpointer {
 public:
  Checkpointer(const CheckpointStore& store, Stepper& stepper, Diagnostics& diagnostics);

  // Loads the newest checkpoint that passes its checksums, or leaves the initial condition if the
  // survey found none. `plan` is asked about each that is tried, or about null, and its last answer
  // is returned. Changes no file. Throws InputError if all fail.
  Resumption restore(Survey survey, const std::function<Resumption(const Candidate*)>& plan,
                     const Notify& notify);

  // After restore(): removes the checkpoints that are damaged or are another run's.
  void drop_unused() const;

  // The steps' errors must have been checked, and the output files be on the disk. Returns the
  // checkpoint's size in bytes.
  Offset save(const Position& position);

  // Whether the current checkpoint is sound and of this step. One from before the run settled
  // would have it settle again.
  bool holds(const Position& position) const {
    return saved_step_ == position.step && !position.has_settled();
  }

 private:
  void load(const Candidate& candidate, const Resumption& resumption, const Notify& notify);
  void load_history(const std::filesystem::path& path, const Sidecar& sidecar);
  void set_substep(double saved);
  Sidecar describe(const Position& position) const;

  const CheckpointStore& store_;
  Stepper& stepper_;
  Diagnostics& diagnostics_;
  const Model& model_;
  const Communicator& ranks_;
  StateIo io_;
  std::optional<Candidate> restored_;
  std::optional<Offset> saved_step_;
};

}  // namespace larmor
