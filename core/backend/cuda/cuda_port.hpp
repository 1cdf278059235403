#pragma once

#include <cuda_runtime_api.h>

#include "runtime/device/device.hpp"

namespace larmor {

// `queue` is the stream that the kernels run in.
std::unique_ptr<DevicePort> open_cuda_port(cudaStream_t queue);

}  // namespace larmor
