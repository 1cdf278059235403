#pragma once

#include "device/device.hpp"

namespace larmor {

// Device::multiply on all threads.
void multiply_on_cpu(const MatrixProducts& products);

}  // namespace larmor
