#pragma once

#include <cuda_runtime_api.h>

#include <typeindex>

#include "device/state_pointer.hpp"

namespace larmor {

// The only code that nvcc compiles.

// Queues a kernel of backend/kernel_list.hpp.
void launch_on_gpu(cudaStream_t stream, std::type_index type, const void* kernel);

// Splits the values into consecutive ranges of `range`, and adds range i to sums[i].
void add_ranges_on_gpu(cudaStream_t stream, StatePointer values, Offset count, Offset range,
                       Complex* sums);

// Fails if this build has no code that the current GPU can run.
cudaError_t probe_kernels();

}  // namespace larmor
