#pragma once

#include <map>
#include <vector>

#include "solvers/evolution/print_step.hpp"
#include "solvers/evolution/step_clock.hpp"

namespace larmor {

// What an Evolution tells as it goes. This one ignores it all.
class EvolutionListener {
 public:
  virtual ~EvolutionListener() = default;

  // Only the root hears these, and all ranks throw any Error that it does.
  virtual void measured(const PrintStep& /*row*/) {}
  virtual void rescaled(double /*time*/, const std::vector<int>& /*exponents of 2, [n]*/) {}
  virtual void tried_shorter_step(const std::map<int, double>& /*errors by mode*/) {}
  virtual void divided_steps(double /*time*/, int /*division*/, double /*error before*/) {}

  // Every rank hears these, up to half a second after the steps.
  virtual void timed_row(const PhaseTimes& /*since the last row*/) {}
  virtual void timed_steps(const StepBatch& /*batch*/) {}
};

}  // namespace larmor
