#pragma once

#include <cstdio>

#include "run/shared_memory.hpp"
#include "runtime/support/stop_signal.hpp"

namespace larmor {

// What a run has of its process. A default one has all of it.
class Tenancy {
 public:
  Tenancy() = default;
  Tenancy(std::FILE* log, std::function<bool()> should_stop, SharedMemory& memory)
      : log_(log), should_stop_(std::move(should_stop)), memory_(&memory) {}
  Tenancy(const Tenancy&) = delete;
  Tenancy& operator=(const Tenancy&) = delete;
  ~Tenancy() {
    if (held_) memory_->give_back(*held_);
  }

  // Takes the console's text in place of the standard streams, unless it is null.
  std::FILE* log() const { return log_; }
  bool should_stop() const { return should_stop_(); }

  void disregard_other_cases(Machine& machine) const {
    if (memory_ != nullptr) memory_->disregard_cases(machine);
  }

  // Once, before set-up. False if the run was asked to stop while it waited.
  bool wait_for_memory(MemoryNeed need) {
    if (memory_ == nullptr) return true;
    if (memory_->take(need, should_stop_)) held_ = need;
    return held_.has_value();
  }

 private:
  std::FILE* log_ = nullptr;
  std::function<bool()> should_stop_ = stop_requested;
  SharedMemory* memory_ = nullptr;
  std::optional<MemoryNeed> held_;
};

}  // namespace larmor
