#pragma once

#include <vector>

#include "problem/model/model.hpp"
#include "runtime/device/phase.hpp"

namespace larmor {

struct Work {
  double bytes = 0;
  double operations = 0;
};

// A PhaseWork of proto/larmor/v1/plan.proto, which says what counts.
struct PhaseWork {
  Phase phase;
  Work per_step;
  Work per_substep;
  bool single_precision = false;
};

// What no kernel could avoid, on all ranks together. step_cost() models what today's kernels move.
std::vector<PhaseWork> least_work(const Model& model);

}  // namespace larmor
