#pragma once

#include "equation/nonlinear/flow_meter.hpp"
#include "equation/nonlinear/orbit_meter.hpp"
#include "equation/plasma_state.hpp"
#include "solvers/stepping/stable_steps.hpp"

namespace larmor {

// Measures the steps that are stable in a state. Every rank makes the same calls, and gets the
// same.
class StabilityMeter {
 public:
  // About how many values it holds for each point of a nonlinear run.
  static constexpr int values_per_point =
      FlowMeter::values_per_point + OrbitMeter::values_per_point;

  // It takes the free registers for a while, and leaves the solver with the fields of h.
  // `most_sources` is that of the run's own bracket.
  StabilityMeter(PlasmaState& state, int most_sources);

  // For the solver's present fields, and strides of such steps.
  StableSteps measure(double step);

 private:
  PlasmaState& state_;
  double linear_rate_;
  std::optional<FlowMeter> flow_;
  std::optional<OrbitMeter> orbits_;
  double beyond_orbits_ = 0;  // how much faster than they a wave or another species is, at rest
};

}  // namespace larmor
