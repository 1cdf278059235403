#pragma once

#include <algorithm>
#include <cstring>
#include <span>

#include "backend/cuda/cuda_check.hpp"
#include "backend/cuda/shared_gpu.hpp"

namespace larmor {

// For nvcc. A Job is a command that also has `threads`, `resident_blocks`, a two-dimensional
// grid(), and a work() that one thread of such a grid does, or skips if its block is beyond it.
template <class Job>
struct Jobs {
  Job each[most_in_convoy];
};

template <class Job>
__global__ void __launch_bounds__(Job::threads, Job::resident_blocks)
    run_together(const __grid_constant__ Jobs<Job> jobs) {
  jobs.each[blockIdx.z].work();
}

// The jobs whose bytes are at these places, in one launch.
template <class Job>
void launch_together(cudaStream_t stream, std::span<const char* const> places) {
  static_assert(sizeof(Jobs<Job>) <= 32764);
  Jobs<Job> jobs{};
  dim3 grid(1, 1, 0);
  for (const char* place : places) {
    Job& job = jobs.each[grid.z++];
    std::memcpy(&job, place, sizeof job);
    grid.x = std::max(grid.x, job.grid().x);
    grid.y = std::max(grid.y, job.grid().y);
  }
  run_together<<<grid, Job::threads, 0, stream>>>(jobs);
  check_cuda(cudaGetLastError(), "launching the kernels of several cases");
}

}  // namespace larmor
