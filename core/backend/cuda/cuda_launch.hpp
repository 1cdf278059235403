#pragma once

#include "backend/cuda/cuda_queue.hpp"
#include "backend/kernel_list.hpp"
#include "equation/collisions/fused_solver.hpp"
#include "runtime/device/device.hpp"

namespace larmor {

// The only code that nvcc compiles.

void launch_on_gpu(CudaQueue& queue, AnyKernel kernel);

// That hands a CrewKernel to this, which is compiled beside it.
void launch_crews_on_gpu(CudaQueue& queue, AnyKernel kernel);

// Launches sets that have few columns and are evenly spaced, and returns false for any others.
bool multiply_narrow_on_gpu(CudaQueue& queue, const std::vector<MatrixProducts>& sets);

// Null if a species' velocities do not fit in so much shared memory, or a θ has only a few points.
std::unique_ptr<FusedSolver> make_gpu_fused_solver(CudaQueue& queue, const PhaseSpaceView& space,
                                                   int shared_bytes);

// A few bytes, to memory of the GPU or to pinned memory of the host.
void copy_on_gpu(CudaQueue& queue, void* to, const void* from, std::size_t bytes);

void clear_on_gpu(CudaQueue& queue, void* memory, std::size_t bytes);

// Splits the values into consecutive ranges of `range`, and adds range i to sums[i].
void add_ranges_on_gpu(CudaQueue& queue, StatePointer values, Offset count, Offset range,
                       Complex* sums);

// A kernel that only takes the stamps that are due.
void stamp_on_gpu(CudaQueue& queue);

// Fails if this build has no code that the current GPU can run.
cudaError_t probe_kernels();

// Such as 75.
int oldest_architecture_built();

}  // namespace larmor
