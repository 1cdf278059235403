#include "backend/cuda/shared_gpu.hpp"

#include <cstdint>
#include <limits>

#include "backend/cuda/cuda_check.hpp"
#include "runtime/support/many_cases.hpp"

namespace larmor {
namespace {

// Enough to hide one another's slow, narrow kernels, and few enough that each is large.
constexpr int convoys_at_once = 6;

}  // namespace

SharedGpu* SharedGpu::get() {
  if (!has_many_cases()) return nullptr;
  static SharedGpu shared;
  return &shared;
}

SharedGpu::SharedGpu() : convoys(convoys_at_once, most_in_convoy) {
  const char* doing = "sharing the GPU among cases";
  check_cuda(cudaSetDeviceFlags(cudaDeviceScheduleYield), doing);
  int device = 0;
  check_cuda(cudaGetDevice(&device), doing);
  cudaMemPool_t pool = nullptr;
  check_cuda(cudaDeviceGetDefaultMemPool(&pool, device), doing);
  std::uint64_t kept = std::numeric_limits<std::uint64_t>::max();
  check_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept), doing);
}

char* SharedGpu::take_mailbox() {
  const std::lock_guard lock(mutex_);
  if (mailboxes_.empty()) {
    constexpr std::size_t count = 256;
    void* memory = nullptr;
    check_cuda(cudaMallocHost(&memory, count * mailbox_bytes), "allocating host memory");
    for (std::size_t i = 0; i < count; ++i) {
      mailboxes_.push_back(static_cast<char*>(memory) + i * mailbox_bytes);
    }
  }
  char* mailbox = mailboxes_.back();
  mailboxes_.pop_back();
  return mailbox;
}

void SharedGpu::give_back(char* mailbox) {
  const std::lock_guard lock(mutex_);
  mailboxes_.push_back(mailbox);
}

}  // namespace larmor
