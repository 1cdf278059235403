#pragma once

#include <algorithm>
#include <functional>

#include "equation/state/registers.hpp"
#include "equation/state/stage_update.hpp"
#include "runtime/parallel/communicator.hpp"
#include "solvers/stepping/stage_plan.hpp"

namespace larmor {

// Advances register 0 by one time step, in sub-steps if the method is adaptive.
class RungeKutta {
 public:
  // Takes the slope of `input` and applies `update`, as RightHandSide::advance does. `at_start`
  // says that the input is the state as the step found it, for the first time.
  using Slope = std::function<void(StatePointer input, bool at_start, const StageUpdate& update,
                                   Complex* norms)>;

  // The plan must be one of the method in `options`.
  RungeKutta(Device& device, const TimeStepping& options, StagePlan plan, Communicator ranks = {});

  int n_registers() const { return plan_.n_registers; }
  int most_sources() const { return plan_.most_sources(); }

  // Leaves Σ|error| + i·Σ|solution| of the last sub-step in *norms, which is on the device. Throws
  // NumericalError if the tolerance cannot be met.
  // `state_size` gives Σ|h| at the start, and is called only by some adaptive methods.
  void advance(Registers& registers, const Slope& slope, const std::function<double()>& state_size,
               Complex* norms);

  // One step of this length, by any method that needs no more registers or sources. Before each
  // stage but the first, `prepare` gets its number and input. If that returns false, so does this,
  // and register 0 is as the stages so far have left it.
  bool try_step(const StagePlan& plan, double length, Registers& registers,
                const std::function<bool(int stage, StatePointer input)>& prepare,
                const Slope& slope, Complex* norms);

  void set_step(double step) {
    options_.step = step;
    substep = tableau_.adaptive ? std::min(substep, step) : step;
  }

  // The sub-step that the next step will start with.
  double substep;

  // Counts since construction.
  Offset accepted = 0;
  Offset rejected = 0;

 private:
  void attempt(Registers& registers, const Slope& slope, double length, bool at_start,
               Complex* norms);
  void advance_adaptively(Registers& registers, const Slope& slope, double state_size,
                          Complex* norms);
  void accept(const StagePlan& plan, Registers& registers);

  Device& device_;
  Communicator ranks_;
  TimeStepping options_;
  Tableau tableau_;
  StagePlan plan_;
};

}  // namespace larmor
