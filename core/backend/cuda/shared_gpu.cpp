#include "backend/cuda/shared_gpu.hpp"

#include <cstdint>
#include <cstdlib>
#include <limits>

#include "backend/cuda/cuda_check.hpp"
#include "runtime/support/many_cases.hpp"

namespace larmor {
namespace {

// Enough that the GPU has work while one's leader wakes, and few enough that each is large.
const int convoys_at_once = getenv("LANES") ? atoi(getenv("LANES")) : 4;

}  // namespace

SharedGpu* SharedGpu::get() {
  if (!has_many_cases()) return nullptr;
  static SharedGpu shared;
  return &shared;
}

SharedGpu::SharedGpu() : convoys(convoys_at_once, most_in_convoy) {
  const char* doing = "sharing the GPU among cases";
  // There are more threads than cores, so they must sleep as they wait.
  check_cuda(cudaSetDeviceFlags(getenv("YIELD") ? cudaDeviceScheduleYield
                                                : cudaDeviceScheduleBlockingSync),
             doing);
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
