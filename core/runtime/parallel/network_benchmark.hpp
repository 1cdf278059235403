#pragma once

#include <vector>

#include "runtime/device/device.hpp"
#include "runtime/parallel/communicator.hpp"

namespace larmor {

struct NetworkSample {
  double bytes_per_rank;  // sent in one all-to-all
  double off_node_share;
  double seconds;  // the median, of the slowest rank
};

// Times all-to-alls among all ranks through the solver's own Exchange, from small ones up to about
// `most_bytes` for each rank. Throws ResourceError if data arrive changed.
std::vector<NetworkSample> benchmark_network(const Communicator& ranks, Device& device,
                                             bool cuda_aware, double most_bytes);

}  // namespace larmor
