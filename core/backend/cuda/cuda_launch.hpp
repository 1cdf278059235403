#pragma once

#include "backend/cuda/cuda_queue.hpp"
#include "backend/kernel_list.hpp"

namespace larmor {

// The only code that nvcc compiles.

void launch_on_gpu(CudaQueue& queue, AnyKernel kernel);

void clear_on_gpu(CudaQueue& queue, void* memory, std::size_t bytes);

// Splits the values into consecutive ranges of `range`, and adds range i to sums[i].
void add_ranges_on_gpu(CudaQueue& queue, StatePointer values, Offset count, Offset range,
                       Complex* sums);

// A kernel that does nothing else.
void stamp_on_gpu(cudaStream_t stream, TimeStamps stamps);

// Fails if this build has no code that the current GPU can run.
cudaError_t probe_kernels();

}  // namespace larmor
