#include "run/case_pool.hpp"

#include <fmt/core.h>
#include <omp.h>

#include <cerrno>
#include <cstring>
#include <memory>

#include "backend/devices.hpp"
#include "files/layout/file.hpp"
#include "files/layout/names.hpp"
#include "files/output/console.hpp"
#include "run/commands.hpp"
#include "runtime/support/many_cases.hpp"

namespace larmor {

CasePool::CasePool(int at_once, int threads)
    : at_once_(at_once),
      threads_(threads),
      memory_(static_cast<double>(make_cpu_device()->available_bytes())) {
  expect_many_cases();
}

CasePool::~CasePool() {
  {
    const std::lock_guard lock(mutex_);
    is_closing_ = true;
  }
  changed_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

void CasePool::add(std::function<void()> task) {
  const std::lock_guard lock(mutex_);
  waiting_.push_back(std::move(task));
  if (workers_.size() < std::min(++unfinished_, at_once_))
    workers_.emplace_back([this] { work(); });
  changed_.notify_one();
}

bool CasePool::is_idle() {
  const std::lock_guard lock(mutex_);
  return unfinished_ == 0;
}

void CasePool::work() {
  omp_set_num_threads(threads_);
  for (std::unique_lock lock(mutex_);; --unfinished_) {
    changed_.wait(lock, [&] { return is_closing_ || !waiting_.empty(); });
    if (waiting_.empty()) return;
    const std::function<void()> task = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    task();
    lock.lock();
  }
}

ExitStatus CasePool::solve_case(Options options, const std::function<bool()>& should_stop) {
  refresh_run_directory(options.directory);
  const std::filesystem::path path = options.directory / log_file;
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> log(std::fopen(path.c_str(), "ae"),
                                                            std::fclose);
  if (!log) {
    Console(true).failed(fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
    return ExitStatus::no_resources;
  }
  // Whatever launched the process, its cases are separate runs.
  options.expected_ranks = 1;
  try {
    Tenancy tenancy(log.get(), should_stop, memory_);
    return solve(World::alone(), options, tenancy);
  } catch (const std::exception& error) {
    std::fputs(fmt::format("internal error: {}\n", error.what()).c_str(), log.get());
    return ExitStatus::internal_error;
  }
}

void tell_of_end(const std::filesystem::path& directory, const std::string& words) {
  std::fputs(fmt::format("{}: {}\n", directory.string(), words).c_str(), stdout);
  std::fflush(stdout);
}

std::string words_for(ExitStatus status) {
  return fmt::format("exit status {}", static_cast<int>(status));
}

}  // namespace larmor
