#include "run/shared_memory.hpp"

#include <chrono>

namespace larmor {

MemoryNeed need_of(const Plan& plan, const Machine& machine) {
  if (!machine.gpu) return {0, plan.memory_per_rank - machine.resident};
  return {plan.memory_per_rank - gpu_context_bytes, plan.host_memory_per_rank - gpu_host_bytes};
}

void SharedMemory::disregard_cases(Machine& machine) {
  const std::lock_guard lock(mutex_);
  if (!empty_machine_) {
    empty_machine_ = machine;
    capacity_.gpu = machine.gpu ? machine.memory - gpu_context_bytes : 0;
    capacity_.host -= machine.gpu ? gpu_host_bytes : machine.resident;
  }
  if (machine.gpu != empty_machine_->gpu) return;
  machine.memory = empty_machine_->memory;
  machine.resident = empty_machine_->resident;
}

bool SharedMemory::take(MemoryNeed need, const std::function<bool()>& should_stop) {
  std::unique_lock lock(mutex_);
  line_.push_back(&need);
  const auto may_go = [&] {
    const bool fits =
        held_.gpu + need.gpu <= capacity_.gpu && held_.host + need.host <= capacity_.host;
    return line_.front() == &need && (fits || holders_ == 0);
  };
  while (!may_go() && !should_stop()) changed_.wait_for(lock, std::chrono::milliseconds(50));
  const bool goes = may_go();
  std::erase(line_, &need);
  changed_.notify_all();
  if (!goes) return false;
  held_ = {held_.gpu + need.gpu, held_.host + need.host};
  ++holders_;
  return true;
}

void SharedMemory::give_back(MemoryNeed need) {
  const std::lock_guard lock(mutex_);
  held_ = {held_.gpu - need.gpu, held_.host - need.host};
  --holders_;
  changed_.notify_all();
}

}  // namespace larmor
