#include <cublas_v2.h>

#include <algorithm>
#include <map>

#include "backend/cuda/cuda_bracket.hpp"
#include "backend/cuda/cuda_check.hpp"
#include "backend/cuda/cuda_launch.hpp"
#include "backend/cuda/cuda_port.hpp"
#include "backend/devices.hpp"
#include "backend/timed_device.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

void check_cublas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw ResourceError(std::string("cuBLAS failed: ") + cublasGetStatusString(status));
  }
}

struct QueueClock {
  using Stamp = CudaQueue::Stamp;
  CudaQueue* queue;

  Stamp now() const { return queue->stamp(); }
  double seconds_between(Stamp earlier, Stamp later) const {
    return queue->seconds_between(earlier, later);
  }
};

struct MultiplyMatrices {
  cublasHandle_t blas;
  MatrixProducts p;

  // cuBLAS is column-major, so it computes cᵀ = bᵀ·aᵀ.
  void operator()(cudaStream_t /*stream*/) const {
    const double one = 1;
    const double nothing = 0;
    const int pitch = static_cast<int>(p.pitch);
    check_cublas(cublasDgemmStridedBatched(blas, CUBLAS_OP_N, CUBLAS_OP_N, p.columns, p.size,
                                           p.size, &one, p.b, pitch, p.stride, p.a, p.size,
                                           p.a_stride, &nothing, p.c, pitch, p.stride, p.count));
  }
};

cudaDeviceProp open_gpu(NodeShare share) {
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    cudaGetLastError();
    throw ResourceError(std::string("no usable GPU: ") + cudaGetErrorString(status));
  }
  const int index = share.rank % count;
  // Asking takes milliseconds, and a thread may open the GPU for one case after another.
  thread_local std::map<int, cudaDeviceProp> known;
  if (!known.contains(index)) {
    cudaDeviceProp properties{};
    check_cuda(cudaGetDeviceProperties(&properties, index), "opening the GPU");
    known[index] = properties;
  }
  check_cuda(cudaSetDevice(index), "opening the GPU");
  check_cuda(probe_kernels(), "looking for code for this GPU (see CMAKE_CUDA_ARCHITECTURES)");
  return known[index];
}

// How many of the node's ranks take the GPU that this one does.
int ranks_on_gpu(NodeShare share) {
  int count = 0;
  check_cuda(cudaGetDeviceCount(&count), "counting GPUs");
  return divide_up(share.ranks - share.rank % count, count);
}

class CudaDevice final : public TimedDevice<QueueClock> {
 public:
  CudaDevice(const cudaDeviceProp& properties, int sharers, std::unique_ptr<CudaQueue> queue)
      : TimedDevice(QueueClock{queue.get()}),
        properties_(properties),
        sharers_(sharers),
        queue_(std::move(queue)) {}

  std::string backend() const override { return "cuda"; }
  std::string description() const override { return properties_.name; }

  std::size_t available_bytes() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    check_cuda(cudaMemGetInfo(&free, &total), "asking for free memory");
    peak_bytes_ = std::max(peak_bytes_, total - free);
    return free / sharers_;
  }

  // The driver counts the whole GPU, so this includes any other process on it.
  std::size_t peak_bytes() const override {
    available_bytes();
    return peak_bytes_;
  }

  int concurrency() const override {
    return properties_.multiProcessorCount * properties_.maxThreadsPerMultiProcessor;
  }

  std::size_t batch_bytes() const override {
    return gpu_batch_bytes(properties_.totalGlobalMem / sharers_);
  }

  void* allocate(std::size_t bytes) override {
    void* memory = queue_->allocate(bytes);
    zero(memory, bytes);
    if (!queue_->is_shared()) available_bytes();
    return memory;
  }

  void release(void* memory) noexcept override { queue_->release(memory); }

  void zero(void* memory, std::size_t bytes) override { clear_on_gpu(*queue_, memory, bytes); }

  void upload(void* to, const void* from, std::size_t bytes) override {
    queue_->upload(to, from, bytes);
  }
  void download(void* to, const void* from, std::size_t bytes) override {
    queue_->download(to, from, bytes);
  }

  void wait() override { queue_->wait(); }

  void launch_any(AnyKernel kernel) override { launch_on_gpu(*queue_, kernel); }

  void multiply(const MatrixProducts& p) override { multiply_each({p}); }

  void multiply_each(const std::vector<MatrixProducts>& sets) override {
    if (sets.empty() || multiply_narrow_on_gpu(*queue_, sets)) return;
    for (const MatrixProducts& p : sets) queue_->push(MultiplyMatrices{blas(), p});
  }

  void accumulate(StatePointer values, Offset count, int segments, Complex* totals) override {
    constexpr Offset one_block = 8192;
    if (segments == 1 && count > one_block) {
      const Offset range = std::max(one_block / 4, divide_up<Offset>(count, partial_sums_.size()));
      partial_sums_.zero();
      add_ranges_on_gpu(*queue_, values, count, range, partial_sums_.data());
      values = partial_sums_.data();
      count = divide_up(count, range);
    }
    add_ranges_on_gpu(*queue_, values, count * segments, count, totals);
  }

  std::unique_ptr<Bracket> make_bracket(const BracketShape& shape) override {
    const GpuLimits limits{10 * properties_.major + properties_.minor,
                           static_cast<int>(properties_.sharedMemPerBlockOptin),
                           properties_.multiProcessorCount};
    return std::make_unique<CudaBracket>(*this, *queue_, shape, limits);
  }

  std::unique_ptr<DevicePort> open_port() override {
    queue_->stop_holding();
    return open_cuda_port(queue_->stream());
  }

 protected:
  void submit() override { queue_->end_step(); }

 private:
  // Created on first use, because a handle takes time and memory.
  cublasHandle_t blas() {
    if (blas_) return blas_.get();
    cublasHandle_t handle = nullptr;
    check_cublas(cublasCreate(&handle));
    blas_.reset(handle);
    check_cublas(cublasSetStream(handle, queue_->stream()));
    // Without one, cuBLAS would allocate inside graphs.
    blas_workspace_ = {*this, std::size_t{4} << 20};
    check_cublas(cublasSetWorkspace(handle, blas_workspace_.data(), blas_workspace_.size()));
    return handle;
  }

  cudaDeviceProp properties_;
  int sharers_;
  std::unique_ptr<CudaQueue> queue_;
  std::unique_ptr<cublasContext, decltype(&cublasDestroy)> blas_{nullptr, cublasDestroy};
  mutable std::size_t peak_bytes_ = 0;
  Buffer<char> blas_workspace_;
  Buffer<Complex> partial_sums_{*this, 2048};
};

}  // namespace

std::unique_ptr<Device> make_cuda_device(NodeShare share) {
  const cudaDeviceProp properties = open_gpu(share);
  return std::make_unique<CudaDevice>(properties, ranks_on_gpu(share),
                                      std::make_unique<CudaQueue>());
}

}  // namespace larmor
