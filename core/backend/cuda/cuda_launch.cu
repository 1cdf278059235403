#include <algorithm>
#include <cub/block/block_reduce.cuh>

#include "backend/cuda/cuda_check.hpp"
#include "backend/cuda/cuda_launch.hpp"
#include "backend/kernel_list.hpp"
#include "support/math.hpp"

namespace larmor {
namespace {

constexpr int block_size = 128;
constexpr int sum_block_size = 256;

// x and y share a grid dimension, so that short rows still fill their warps.
template <class Stored, class Kernel>
__global__ void __launch_bounds__(block_size)
    run_kernel(const __grid_constant__ Kernel kernel, Extent extent) {
  const unsigned index = blockIdx.x * block_size + threadIdx.x;
  const int y = index / extent.x;
  const int z = blockIdx.z * gridDim.y + blockIdx.y;
  if (y < extent.y && z < extent.z) kernel(OneLaneOf<Stored>{}, index - y * extent.x, y, z);
}

template <class Stored>
__global__ void __launch_bounds__(sum_block_size)
    add_ranges(StatePointer values, Offset count, Offset range, Complex* sums) {
  using Reduction = cub::BlockReduce<Complex, sum_block_size>;
  __shared__ Reduction::TempStorage storage;
  const Offset end = min(count, (blockIdx.x + 1) * range);
  Complex sum{};
#pragma unroll 4
  for (Offset i = blockIdx.x * range + threadIdx.x; i < end; i += sum_block_size)
    sum += OneLaneOf<Stored>::load(values + i);
  sum = Reduction(storage).Sum(sum);
  if (threadIdx.x == 0) sums[blockIdx.x] += sum;
}

struct Launcher {
  cudaStream_t stream;

  template <class Stored, class Kernel>
  void run(const Kernel& kernel) const {
    constexpr int max_grid_y = 65535;
    const Extent extent = kernel.extent();
    const dim3 grid(divide_up<Offset>(static_cast<Offset>(extent.x) * extent.y, block_size),
                    std::min(extent.z, max_grid_y), divide_up(extent.z, max_grid_y));
    run_kernel<Stored><<<grid, block_size, 0, stream>>>(kernel, extent);
    check_cuda(cudaGetLastError(), "launching a kernel");
  }
};

}  // namespace

void launch_on_gpu(cudaStream_t stream, std::type_index type, const void* kernel) {
  Launcher launcher{stream};
  launch_listed(launcher, type, kernel);
}

void add_ranges_on_gpu(cudaStream_t stream, StatePointer values, Offset count, Offset range,
                       Complex* sums) {
  const auto kernel =
      values.precision() == Precision::float32 ? add_ranges<float> : add_ranges<double>;
  kernel<<<divide_up(count, range), sum_block_size, 0, stream>>>(values, count, range, sums);
  check_cuda(cudaGetLastError(), "launching a sum");
}

cudaError_t probe_kernels() {
  cudaFuncAttributes attributes;
  return cudaFuncGetAttributes(&attributes, add_ranges<double>);
}

}  // namespace larmor
