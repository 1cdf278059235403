#pragma once

#include "equation/state/decomposition.hpp"
#include "run/plan/machine.hpp"
#include "runtime/parallel/traffic.hpp"

namespace larmor {

// One rank's part of a time step, with one sub-step if the integrator is adaptive.
struct StepCost {
  Traffic sent;
  Offset messages = 0;
  double memory_traffic = 0;  // bytes read and written on the device
  double compute_seconds = 0;
  double communication_seconds = 0;
};

// The bytes are exact. The times rest on nominal speeds, and serve only to compare grids.
StepCost step_cost(const Model& model, const Machine& machine, const Decomposition& decomposition,
                   GridPosition at);

}  // namespace larmor
