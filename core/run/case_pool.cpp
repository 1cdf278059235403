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

namespace larmor {
namespace {

int run_case(Case& next, SharedMemory& memory) {
  if (next.should_stop()) return static_cast<int>(ExitStatus::stopped);
  refresh_run_directory(next.options.directory);
  const std::filesystem::path path = next.options.directory / log_file;
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> log(std::fopen(path.c_str(), "ae"),
                                                            std::fclose);
  if (!log) {
    Console(true).failed(fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
    return static_cast<int>(ExitStatus::no_resources);
  }
  // Whatever launched the process, its cases are separate runs.
  next.options.expected_ranks = 1;
  try {
    Tenancy tenancy(log.get(), next.should_stop, memory);
    return static_cast<int>(solve(World::alone(), next.options, tenancy));
  } catch (const std::exception& error) {
    std::fputs(fmt::format("internal error: {}\n", error.what()).c_str(), log.get());
    return static_cast<int>(ExitStatus::internal_error);
  }
}

}  // namespace

CasePool::CasePool(int at_once)
    : memory_(static_cast<double>(make_cpu_device()->available_bytes())) {
  const int threads = std::max(1, omp_get_max_threads() / at_once);
  for (int i = 0; i < at_once; ++i) workers_.emplace_back([this, threads] { work(threads); });
}

CasePool::~CasePool() {
  {
    const std::lock_guard lock(mutex_);
    is_closing_ = true;
  }
  changed_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

void CasePool::add(Case next) {
  const std::lock_guard lock(mutex_);
  waiting_.push_back(std::move(next));
  changed_.notify_one();
}

void CasePool::work(int threads) {
  omp_set_num_threads(threads);
  while (true) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return is_closing_ || !waiting_.empty(); });
    if (waiting_.empty()) return;
    Case next = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    next.ended(run_case(next, memory_));
  }
}

}  // namespace larmor
