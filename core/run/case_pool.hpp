#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

#include "run/options.hpp"
#include "run/shared_memory.hpp"

namespace larmor {

// A run directory among others in one process.
struct Case {
  Options options;
  std::function<bool()> should_stop;
  // Called on the case's thread, when it has let go of its directory.
  std::function<void(int exit_status)> ended;
};

// Threads that run cases side by side, each with a device of its own and without MPI. A case writes
// what it would write alone, and its console goes to the log in its directory.
class CasePool {
 public:
  // The process's OpenMP threads are divided among the cases, with at least one for each.
  explicit CasePool(int at_once);
  CasePool(const CasePool&) = delete;
  CasePool& operator=(const CasePool&) = delete;
  // Waits for every case that was added.
  ~CasePool();

  // Cases begin in this order.
  void add(Case next);

 private:
  void work(int threads);

  SharedMemory memory_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Case> waiting_;
  bool is_closing_ = false;
  std::vector<std::thread> workers_;
};

}  // namespace larmor
