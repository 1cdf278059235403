#pragma once

#include "runtime/parallel/communicator.hpp"
#include "runtime/parallel/process_grid.hpp"
#include "runtime/parallel/traffic.hpp"

namespace larmor {

// The ranks that share one run, as this rank sees them. A default one is this process alone.
struct Team {
  Team() = default;
  Team(const Communicator& ranks, ProcessGrid process_grid, bool cuda_aware_mpi)
      : grid(process_grid),
        position(grid.position_of(ranks.rank())),
        all(ranks),
        velocity(ranks.split(position.toroidal, position.velocity)),
        toroidal(ranks.split(position.velocity, position.toroidal)),
        cuda_aware(cuda_aware_mpi) {}

  ProcessGrid grid;
  GridPosition position;
  Communicator all;
  Communicator velocity;  // the ranks with this one's toroidal modes
  Communicator toroidal;  // the ranks with this one's velocities
  bool cuda_aware = false;
  Traffic sent;  // since it was last cleared

  bool is_root() const { return all.is_root(); }
};

}  // namespace larmor
