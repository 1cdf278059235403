#pragma once

#include "runtime/device/device.hpp"

namespace larmor {

// Device::multiply_each. Threads share out the sets first, as kernels share out the velocities.
void multiply_on_cpu(const std::vector<MatrixProducts>& sets);

}  // namespace larmor
