#include "backend/cuda/cuda_check.hpp"
#include "backend/cuda/cuda_launch.hpp"
#include "backend/cuda/gpu_crew.hpp"

namespace larmor {
namespace {

struct CrewBlock {
  int thread;
  void* shared;

  static __device__ void sync() { __syncthreads(); }
};

// Two crews to a multiprocessor hide each other's waits. In double precision they would spill.
template <class Stored, class Kernel>
__global__ void __launch_bounds__(crew_threads, sizeof(Stored) == sizeof(float) ? 2 : 1)
    run_crew(const __grid_constant__ Kernel kernel) {
  using Crew = GpuCrew<Stored, CrewBlock>;
  __shared__ Complex shared[Crew::shared_bytes / sizeof(Complex)];
  kernel(Crew({static_cast<int>(threadIdx.x), shared}), blockIdx.x);
}

struct CrewLauncher {
  CudaQueue& queue;

  template <class Stored, class Kernel>
  void run(const Kernel& kernel) const {
    if constexpr (CrewKernel<Kernel>) {
      if (kernel.items() == 0) return;
      run_crew<Stored><<<kernel.items(), crew_threads, 0, queue.stream_as_it_is()>>>(kernel);
      check_cuda(cudaGetLastError(), "launching a kernel");
    }
  }
};

}  // namespace

void launch_crews_on_gpu(CudaQueue& queue, AnyKernel kernel) {
  CrewLauncher launcher{queue};
  run_in_its_precision(launcher, kernel);
}

}  // namespace larmor
