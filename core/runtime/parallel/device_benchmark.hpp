#pragma once

#include "runtime/device/device.hpp"
#include "runtime/parallel/communicator.hpp"

namespace larmor {

// What all ranks' devices sustain together. Arithmetic is in the vector units, not a GPU's matrix
// units, and a multiply-add is two operations.
struct Ceilings {
  double bytes_per_second;
  double operations_per_second;
  double single_operations_per_second;
};

// Takes about half a second. The ranks work at once, since they may share a memory bus.
Ceilings benchmark_device(const Communicator& ranks, Device& device);

}  // namespace larmor
