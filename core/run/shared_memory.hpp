#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>

#include "run/plan/planner.hpp"

namespace larmor {

// What one case adds to a process that is already running, in bytes.
struct MemoryNeed {
  double gpu = 0;
  double host = 0;
};

MemoryNeed need_of(const Plan& plan, const Machine& machine);

// The memory that the cases of one process divide among them. Any thread may use it.
class SharedMemory {
 public:
  explicit SharedMemory(double host_bytes) : capacity_{0, host_bytes} {}

  // Gives a machine the memory that was free before any case took some, so that whether a case
  // fits does not depend on the others.
  void disregard_cases(Machine& machine);

  // Waits until there is room, or no other case holds any. Cases are served in the order in which
  // they came. False if `should_stop` held first.
  bool take(MemoryNeed need, const std::function<bool()>& should_stop);
  void give_back(MemoryNeed need);

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Machine> empty_machine_;
  MemoryNeed capacity_;
  MemoryNeed held_;
  int holders_ = 0;
  std::deque<const MemoryNeed*> line_;
};

}  // namespace larmor
