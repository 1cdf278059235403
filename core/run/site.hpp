#pragma once

#include "backend/devices.hpp"
#include "files/output/progress.hpp"
#include "run/options.hpp"
#include "runtime/parallel/world.hpp"

namespace larmor {

// This rank's device, and the machine that all ranks make up.
struct Site {
  // Every rank takes part. Throws ResourceError unless all have the same back end.
  Site(const World& world, const Options& options);

  Layout layout(ProcessGrid grid) const;

  ChosenDevice chosen;
  Machine machine;
  std::vector<Host> hosts;
  std::string network;
};

inline constexpr const char* tcp_warning =
    "the nodes exchange messages over plain TCP, which is slow. If they have InfiniBand or RoCE, "
    "give mpirun --mca pml ucx, and in a container make /dev/infiniband available";

}  // namespace larmor
