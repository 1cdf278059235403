#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runtime/device/complex.hpp"
#include "runtime/device/phase.hpp"
#include "runtime/parallel/process_grid.hpp"
#include "runtime/parallel/traffic.hpp"
#include "runtime/parallel/world.hpp"

namespace larmor {

// What events.jsonl and the console are told. proto/larmor/v1/events.proto describes the fields.

using Notify = std::function<void(bool warning, const std::string& message)>;

struct Layout {
  ProcessGrid grid;
  std::vector<Host> hosts;  // of the ranks in the grid
  std::string transport;
  std::string network;

  int nodes() const { return static_cast<int>(hosts.size()); }
};

struct Start {
  std::string backend;
  std::string device;
  double start_time;
  double end_time;
  double setup_seconds;
  Layout layout;
};

struct StepBatch {
  Offset first_step = 0;
  Offset count = 0;
  Offset substeps = 0;
  double simulated_time = 0;
  double progress = 0;
  double remaining_seconds = 0;
  double slowest_seconds = 0;
  PhaseTimes times;  // the mean over ranks
  std::array<double, phase_names.size()> most_compute{};
  std::array<double, phase_names.size()> most_communication{};
  Traffic sent;  // by all ranks
  double most_sent = 0;
  std::size_t peak_bytes = 0;
};

// Of all of an attempt's steps.
struct Summary {
  Offset steps = 0;
  PhaseTimes times;
  Traffic sent;
  std::size_t peak_bytes = 0;

  double per_step(double amount) const { return amount / static_cast<double>(steps); }
  double compute_seconds() const { return times.total() - times.total_communication(); }
};

struct SavedCheckpoint {
  Offset step;
  double simulated_time;
  Offset bytes;
  double seconds;
};

}  // namespace larmor
