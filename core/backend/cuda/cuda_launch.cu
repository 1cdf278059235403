#include <algorithm>
#include <cub/block/block_reduce.cuh>

#include "backend/cuda/cuda_check.hpp"
#include "backend/cuda/cuda_launch.hpp"
#include "backend/cuda/launch_together.hpp"
#include "backend/cuda/multiply_narrow.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

constexpr int block_size = 128;
constexpr int max_grid_y = 65535;

// The linear terms of the usual decks, with so many harmonics of E×B shear, and with or without B∥
// and what the zonal source has removed. What these constants leave out is a third of the
// instructions, which bound single precision.
template <int Harmonics, bool HasCompression = false, bool HasRemoved = false>
struct UsualLinearTerms {
  EvaluateLinearTerms general;

  Extent extent() const { return general.extent(); }

  template <class Lanes>
  __device__ void operator()(Lanes lanes, int x, int y, int z) const {
    EvaluateLinearTerms kernel = general;
    kernel.space.n_field = HasCompression ? 3 : general.space.n_field > 1 ? 2 : 1;
    kernel.wave.harmonics = Harmonics;
    if (!HasRemoved) kernel.state.removed_by_source = nullptr;
    kernel.sum.base = {};
    __builtin_assume(kernel.kx != nullptr);
    kernel(lanes, x, y, z);
  }
};

// The same for a stage of streaming alone.
struct UsualStreaming {
  EvaluateLinearTerms general;

  Extent extent() const { return general.extent(); }

  template <class Lanes>
  __device__ void operator()(Lanes lanes, int x, int y, int z) const {
    EvaluateLinearTerms kernel = general;
    kernel.space.n_field = general.space.n_field > 1 ? 2 : 1;
    kernel.kx = nullptr;
    kernel.state.removed_by_source = nullptr;
    __builtin_assume(!kernel.sum.base.is_null());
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
template <class Stored, int Harmonics, bool HasCompression, bool HasRemoved>
constexpr int fewest_blocks<Stored, UsualLinearTerms<Harmonics, HasCompression, HasRemoved>> = 3;
template <>
constexpr int fewest_blocks<float, UsualLinearTerms<0>> = 4;
template <class Stored>
constexpr int fewest_blocks<Stored, UsualStreaming> = 4;

// x and y share a grid dimension, so that short rows still fill their warps. Time stamps get a
// block of their own, so that they delay nothing.
template <class Stored, class Kernel>
__device__ __forceinline__ void run_thread(const Kernel& kernel, Extent extent, TimeStamps stamps,
                                           int z) {
  const int block = static_cast<int>(blockIdx.x) - (stamps.count > 0);
  if (block < 0) {
    if (z == 0 && threadIdx.x == 0) stamps.take();
    return;
  }
  const unsigned index = block * unsigned{block_size} + threadIdx.x;
  const int y = index / extent.x;
  if (y < extent.y && z < extent.z) kernel(OneLaneOf<Stored>{}, index - y * extent.x, y, z);
}

template <class Stored, class Kernel>
__global__ void __launch_bounds__(block_size, fewest_blocks<Stored, Kernel>)
    run_kernel(const __grid_constant__ Kernel kernel, Extent extent, TimeStamps stamps) {
  run_thread<Stored>(kernel, extent, stamps, blockIdx.z * gridDim.y + blockIdx.y);
}

template <class Stored, class Kernel>
struct RunKernel {
  static constexpr int threads = block_size;
  static constexpr int resident_blocks = fewest_blocks<Stored, Kernel>;

  Kernel kernel;
  Extent extent;
  TimeStamps stamps;

  dim3 grid() const {
    const Offset blocks = divide_up<Offset>(static_cast<Offset>(extent.x) * extent.y, block_size);
    return dim3(blocks + (stamps.count > 0), std::min(extent.z, max_grid_y),
                divide_up(extent.z, max_grid_y));
  }

  void operator()(cudaStream_t stream) const {
    run_kernel<Stored><<<grid(), block_size, 0, stream>>>(kernel, extent, stamps);
    check_cuda(cudaGetLastError(), "launching a kernel");
  }

  __device__ void work() const { run_thread<Stored>(kernel, extent, stamps, blockIdx.y); }
};

template <class Stored>
struct AddRanges;

template <class Stored>
__global__ void __launch_bounds__(AddRanges<Stored>::threads)
    add_ranges(const __grid_constant__ AddRanges<Stored> job) {
  job.work();
}

template <class Stored>
struct AddRanges {
  static constexpr int threads = 256;
  static constexpr int resident_blocks = 0;

  StatePointer values;
  Offset count;
  Offset range;
  Complex* sums;

  dim3 grid() const { return dim3(divide_up(count, range)); }

  void operator()(cudaStream_t stream) const {
    add_ranges<<<grid(), threads, 0, stream>>>(*this);
    check_cuda(cudaGetLastError(), "launching a sum");
  }

  __device__ void work() const {
    using Reduction = cub::BlockReduce<Complex, threads>;
    __shared__ Reduction::TempStorage storage;
    if (blockIdx.x * range >= count) return;
    const Offset end = min(count, (blockIdx.x + 1) * range);
    Complex sum{};
#pragma unroll 4
    for (Offset i = blockIdx.x * range + threadIdx.x; i < end; i += threads)
      sum += OneLaneOf<Stored>::load(values + i);
    sum = Reduction(storage).Sum(sum);
    if (threadIdx.x == 0) sums[blockIdx.x] += sum;
  }
};

struct Launcher {
  CudaQueue& queue;

  template <class Stored, CrewKernel Kernel>
  void run(const Kernel& kernel) const {
    launch_crews_on_gpu(queue, &kernel);
  }

  template <class Stored, class Kernel>
  void run(const Kernel& kernel) const {
    if constexpr (std::is_same_v<Kernel, EvaluateLinearTerms>) {
      const int harmonics = kernel.wave.harmonics;
      const bool has_removed = kernel.state.removed_by_source != nullptr;
      const bool is_unsheared = harmonics == 0 && !has_removed;
      const bool has_base = !kernel.sum.base.is_null();
      if (kernel.space.n_field < 3 && kernel.kx != nullptr && !has_base) {
        if (is_unsheared) return run<Stored>(UsualLinearTerms<0>{kernel});
        if (harmonics == 2) {
          return has_removed ? run<Stored>(UsualLinearTerms<2, false, true>{kernel})
                             : run<Stored>(UsualLinearTerms<2>{kernel});
        }
      }
      if (kernel.space.n_field < 3 && kernel.kx == nullptr && has_base && is_unsheared) {
        return run<Stored>(UsualStreaming{kernel});
      }
      if (kernel.kx != nullptr && !has_base && is_unsheared) {
        return run<Stored>(UsualLinearTerms<0, true>{kernel});
      }
    }
    if constexpr (std::is_same_v<Kernel, MixVelocities>) {
      const bool is_usual = kernel.before.is_null() && kernel.state.removed_by_source == nullptr;
      if (is_usual && kernel.space.n_field == 1) return run<Stored>(UsualMixing<1>{kernel});
      if (is_usual && kernel.space.n_field == 2) return run<Stored>(UsualMixing<2>{kernel});
    }
    using Job = RunKernel<Stored, Kernel>;
    const Job job{kernel, kernel.extent(), queue.stamps_due()};
    queue.push(job, job.extent.z <= max_grid_y ? launch_together<Job> : nullptr);
  }
};

struct Clear {
  char* bytes;
  int count;

  Extent extent() const { return {count, 1, 1}; }
  __device__ void operator()(OneLane /*lanes*/, int i, int /*y*/, int /*z*/) const { bytes[i] = 0; }
};

struct CopyBytes {
  char* to;
  const char* from;
  int count;

  Extent extent() const { return {count, 1, 1}; }
  __device__ void operator()(OneLane /*lanes*/, int i, int /*y*/, int /*z*/) const {
    to[i] = from[i];
  }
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
  with_stored_type(values.precision(), [&]<class Stored>(Stored) {
    queue.push(AddRanges<Stored>{values, count, range, sums}, launch_together<AddRanges<Stored>>);
  });
}

bool multiply_narrow_on_gpu(CudaQueue& queue, const std::vector<MatrixProducts>& sets) {
  const MatrixProducts& p = sets.front();
  const MatrixProducts& next = sets[std::min<std::size_t>(1, sets.size() - 1)];
  const MultiplyNarrow kernel{p, static_cast<int>(sets.size()), next.a - p.a, next.b - p.b};
  const auto is_aligned = [](const double* values) {
    return reinterpret_cast<std::uintptr_t>(values) % sizeof(Complex) == 0;
  };
  if (p.columns > MultiplyNarrow::most_columns ||
      (p.size | p.columns | p.a_stride | p.pitch | p.stride) % 2 != 0) {
    return false;
  }
  for (int i = 0; i < kernel.n_sets; ++i) {
    const MatrixProducts& set = sets[i];
    if (set.a != p.a + i * kernel.a_step || set.b != p.b + i * kernel.step ||
        set.c != p.c + i * kernel.step || !is_aligned(set.a) || !is_aligned(set.b) ||
        !is_aligned(set.c)) {
      return false;
    }
  }
  Launcher{queue}.run<double>(kernel);
  return true;
}

void copy_on_gpu(CudaQueue& queue, void* to, const void* from, std::size_t bytes) {
  Launcher{queue}.run<double>(
      CopyBytes{static_cast<char*>(to), static_cast<const char*>(from), static_cast<int>(bytes)});
}

void stamp_on_gpu(CudaQueue& queue) { Launcher{queue}.run<double>(Clear{nullptr, 0}); }

int oldest_architecture_built() { return std::min({__CUDA_ARCH_LIST__}) / 10; }

cudaError_t probe_kernels() {
  cudaFuncAttributes attributes;
  return cudaFuncGetAttributes(&attributes, add_ranges<double>);
}

}  // namespace larmor
