#include "backend/cuda/cuda_port.hpp"

#include "backend/cuda/cuda_check.hpp"

namespace larmor {
namespace {

constexpr const char* doing = "passing a message";

class CudaPort final : public DevicePort {
 public:
  explicit CudaPort(cudaStream_t queue) : queue_(queue) {
    cudaEvent_t event = nullptr;
    check_cuda(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), doing);
    ready_.reset(event);
  }

  void mark_ready() override { check_cuda(cudaEventRecord(ready_.get(), queue_), doing); }
  void wait_until_ready() override { check_cuda(cudaEventSynchronize(ready_.get()), doing); }

  char* host_buffer(Offset bytes) override {
    if (bytes > capacity_) {
      pinned_.reset();
      void* memory = nullptr;
      check_cuda(cudaMallocHost(&memory, bytes), "pinning host memory for messages");
      pinned_.reset(memory);
      capacity_ = bytes;
    }
    return static_cast<char*>(pinned_.get());
  }

  void copy(char* to, const char* from, Offset bytes) override {
    check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, copies_.get()), doing);
  }
  void wait_for_copies() override { check_cuda(cudaStreamSynchronize(copies_.get()), doing); }

 private:
  cudaStream_t queue_;
  OwnedStream copies_ = create_stream();
  std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)> ready_{nullptr, cudaEventDestroy};
  std::unique_ptr<void, decltype(&cudaFreeHost)> pinned_{nullptr, cudaFreeHost};
  Offset capacity_ = 0;
};

}  // namespace

std::unique_ptr<DevicePort> open_cuda_port(cudaStream_t queue) {
  return std::make_unique<CudaPort>(queue);
}

}  // namespace larmor
