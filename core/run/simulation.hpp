#pragma once

#include <chrono>

#include "files/checkpoint/checkpointer.hpp"
#include "files/output/reporter.hpp"
#include "run/bookkeeper.hpp"
#include "solvers/evolution/evolution.hpp"

namespace larmor {

// One attempt at a run in a directory: it gives an Evolution its checkpoint, and writes down what
// it hears from it. Every rank runs it, and only the root has files and a console.
class Simulation final : EvolutionListener {
 public:
  // All ranks stop after the step in which `should_stop` holds on any.
  Simulation(Model& model, Device& device, Team& team, const Options& options,
             const InputFiles& input, const CheckpointStore& store, const Reporter& reporter,
             std::function<bool()> should_stop);

  Outcome run(const Survey& survey, const Layout& layout);

 private:
  Notify notify() const;
  Course restore(const Survey& survey);
  void begin(const Course& course, const Layout& layout);
  void recall_energy_flux();
  SavedCheckpoint save();

  void measured(const PrintStep& row) override;
  void rescaled(double time, const std::vector<int>& exponents) override;
  void tried_shorter_step(const std::map<int, double>& errors) override;
  void divided_steps(double time, int division, double error) override;
  void timed_row(const PhaseTimes& times) override;
  void timed_steps(const StepBatch& batch) override;

  Model& model_;
  Device& device_;
  const Communicator& ranks_;
  const Options& options_;
  const InputFiles& input_;
  Reporter reporter_;
  std::function<bool()> should_stop_;
  std::chrono::steady_clock::time_point created_ = std::chrono::steady_clock::now();
  Evolution evolution_;
  Checkpointer checkpointer_;
  CgyroFiles files_;
  Bookkeeper books_;
};

}  // namespace larmor
