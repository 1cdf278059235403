#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "run/options.hpp"
#include "run/shared_memory.hpp"
#include "runtime/support/error.hpp"

namespace larmor {

// Threads on which run directories share one process, each case with a device of its own.
class CasePool {
 public:
  // Each case has so many OpenMP threads.
  CasePool(int at_once, int threads);
  CasePool(const CasePool&) = delete;
  CasePool& operator=(const CasePool&) = delete;
  // Waits for every task that was added.
  ~CasePool();

  // Tasks begin in this order. They must not throw.
  void add(std::function<void()> task);
  bool is_idle();

  // For a task. The case writes what it would write alone, and makes no call to MPI. Its console
  // goes to the log in its directory.
  ExitStatus solve_case(Options options, const std::function<bool()>& should_stop);

 private:
  void work();

  std::size_t at_once_;
  int threads_;
  SharedMemory memory_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> waiting_;
  std::size_t unfinished_ = 0;
  bool is_closing_ = false;
  std::vector<std::thread> workers_;
};

// Prints a line that says how a case ended.
void tell_of_end(const std::filesystem::path& directory, const std::string& words);
std::string words_for(ExitStatus status);

}  // namespace larmor
