#include <algorithm>
#include <cub/block/block_reduce.cuh>

#include "backend/cuda/cuda_check.hpp"
#include "backend/cuda/cuda_launch.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

constexpr int block_size = 128;
constexpr int sum_block_size = 256;

// The linear terms of the usual decks, with no B∥ and with so many harmonics of E×B shear. What
// these constants leave out is a third of the instructions, which bound single precision.
template <int Harmonics>
struct UsualLinearTerms {
  EvaluateLinearTerms general;

  Extent extent() const { return general.extent(); }

  template <class Lanes>
  __device__ void operator()(Lanes lanes, int x, int y, int z) const {
    EvaluateLinearTerms kernel = general;
    kernel.space.n_field = general.space.n_field > 1 ? 2 : 1;
    kernel.wave.harmonics = Harmonics;
    if (Harmonics == 0) kernel.state.removed_by_source = nullptr;
    kernel(lanes, x, y, z);
  }
};

// The same for mixing, where a rank holds whole blocks. The loop then has no branch, and the fields
// and the addresses' arithmetic leave it.
template <int Fields>
struct UsualMixing {
  MixVelocities general;

  Extent extent() const { return general.extent(); }

  template <class Lanes>
  __device__ void operator()(Lanes lanes, int x, int y, int z) const {
    MixVelocities kernel = general;
    kernel.space.n_field = Fields;
    kernel.state.removed_by_source = nullptr;
    kernel.before = {};
    kernel(lanes, x, y, z);
  }
};

// How many blocks a multiprocessor must hold, where the compiler's own choice measured slower.
template <class Stored, class Kernel>
constexpr int fewest_blocks = 0;
template <class Stored, int Harmonics>
constexpr int fewest_blocks<Stored, UsualLinearTerms<Harmonics>> =
    std::is_same_v<Stored, float>&& Harmonics == 0 ? 4 : 3;

// x and y share a grid dimension, so that short rows still fill their warps. Time stamps get a
// block of their own, so that they delay nothing.
template <class Stored, class Kernel>
__global__ void __launch_bounds__(block_size, fewest_blocks<Stored, Kernel>)
    run_kernel(const __grid_constant__ Kernel kernel, Extent extent, TimeStamps stamps) {
  const int block = static_cast<int>(blockIdx.x) - (stamps.count > 0);
  const int z = blockIdx.z * gridDim.y + blockIdx.y;
  if (block < 0) {
    if (z == 0 && threadIdx.x == 0) stamps.take();
    return;
  }
  const unsigned index = block * unsigned{block_size} + threadIdx.x;
  const int y = index / extent.x;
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

template <class Stored, class Kernel>
struct RunKernel {
  Kernel kernel;
  TimeStamps stamps;

  void operator()(cudaStream_t stream) const {
    constexpr int max_grid_y = 65535;
    const Extent extent = kernel.extent();
    const Offset blocks = divide_up<Offset>(static_cast<Offset>(extent.x) * extent.y, block_size);
    const dim3 grid(blocks + (stamps.count > 0), std::min(extent.z, max_grid_y),
                    divide_up(extent.z, max_grid_y));
    run_kernel<Stored><<<grid, block_size, 0, stream>>>(kernel, extent, stamps);
    check_cuda(cudaGetLastError(), "launching a kernel");
  }
};

struct Launcher {
  CudaQueue& queue;

  template <class Stored, class Kernel>
  void run(const Kernel& kernel) const {
    if constexpr (std::is_same_v<Kernel, EvaluateLinearTerms>) {
      const int harmonics = kernel.wave.harmonics;
      const bool is_unsheared = harmonics == 0 && kernel.state.removed_by_source == nullptr;
      if (kernel.space.n_field < 3 && is_unsheared) return run<Stored>(UsualLinearTerms<0>{kernel});
      if (kernel.space.n_field < 3 && harmonics == 2)
        return run<Stored>(UsualLinearTerms<2>{kernel});
    }
    if constexpr (std::is_same_v<Kernel, MixVelocities>) {
      const bool is_usual = kernel.before.is_null() && kernel.state.removed_by_source == nullptr;
      if (is_usual && kernel.space.n_field == 1) return run<Stored>(UsualMixing<1>{kernel});
      if (is_usual && kernel.space.n_field == 2) return run<Stored>(UsualMixing<2>{kernel});
    }
    queue.push(RunKernel<Stored, Kernel>{kernel, queue.stamps_due()});
  }
};

struct Clear {
  char* bytes;
  int count;

  Extent extent() const { return {count, 1, 1}; }
  __device__ void operator()(OneLane /*lanes*/, int i, int /*y*/, int /*z*/) const { bytes[i] = 0; }
};

}  // namespace

void launch_on_gpu(CudaQueue& queue, AnyKernel kernel) {
  Launcher launcher{queue};
  run_in_its_precision(launcher, kernel);
}

// A kernel can take time stamps, and follows another kernel sooner than a memset does.
void clear_on_gpu(CudaQueue& queue, void* memory, std::size_t bytes) {
  constexpr std::size_t small = 1 << 16;
  if (bytes == 0) return;
  if (bytes <= small) {
    return Launcher{queue}.run<double>(Clear{static_cast<char*>(memory), static_cast<int>(bytes)});
  }
  queue.push([memory, bytes](cudaStream_t stream) {
    check_cuda(cudaMemsetAsync(memory, 0, bytes, stream), "clearing memory");
  });
}

void add_ranges_on_gpu(CudaQueue& queue, StatePointer values, Offset count, Offset range,
                       Complex* sums) {
  queue.push([=](cudaStream_t stream) {
    const auto kernel =
        values.precision() == Precision::float32 ? add_ranges<float> : add_ranges<double>;
    kernel<<<divide_up(count, range), sum_block_size, 0, stream>>>(values, count, range, sums);
    check_cuda(cudaGetLastError(), "launching a sum");
  });
}

void stamp_on_gpu(cudaStream_t stream, TimeStamps stamps) {
  RunKernel<double, Clear>{{nullptr, 0}, stamps}(stream);
}

cudaError_t probe_kernels() {
  cudaFuncAttributes attributes;
  return cudaFuncGetAttributes(&attributes, add_ranges<double>);
}

}  // namespace larmor
