#include <cublas_v2.h>

#include <algorithm>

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

class CudaDevice final : public TimedDevice<QueueClock> {
 public:
  CudaDevice(Gpu gpu, int sharers, std::unique_ptr<CudaQueue> queue)
      : TimedDevice(QueueClock{queue.get()}),
        gpu_(std::move(gpu)),
        sharers_(sharers),
        queue_(std::move(queue)) {}

  std::string backend() const override { return "cuda"; }
  std::string description() const override { return gpu_.name; }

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
    return gpu_.multiprocessors * gpu_.threads_per_multiprocessor;
  }

  std::size_t batch_bytes() const override { return gpu_batch_bytes(gpu_.memory_bytes / sharers_); }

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
    // Each segment would have one block, which leaves the GPU idle if they are few and long.
    if (segments > 1 && segments <= 3 && count > one_block) {
      for (int s = 0; s < segments; ++s) accumulate(values + s * count, count, 1, totals + s);
      return;
    }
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
    const GpuLimits limits{gpu_.architecture, gpu_.shared_bytes, gpu_.multiprocessors};
    return std::make_unique<CudaBracket>(*this, *queue_, shape, limits);
  }

  // It has been run and measured on no other kind of card.
  std::unique_ptr<FusedSolver> make_fused_solver(const PhaseSpaceView& space) override {
    constexpr int hopper = 90;
    if (gpu_.architecture != hopper) return nullptr;
    return make_gpu_fused_solver(*queue_, space, gpu_.shared_bytes);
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

  Gpu gpu_;
  int sharers_;
  std::unique_ptr<CudaQueue> queue_;
  std::unique_ptr<cublasContext, decltype(&cublasDestroy)> blas_{nullptr, cublasDestroy};
  mutable std::size_t peak_bytes_ = 0;
  Buffer<char> blas_workspace_;
  Buffer<Complex> partial_sums_{*this, 2048};
};

}  // namespace

std::unique_ptr<Device> make_cuda_device(const Gpu& gpu, int sharers) {
  return std::make_unique<CudaDevice>(gpu, sharers, std::make_unique<CudaQueue>());
}

}  // namespace larmor
