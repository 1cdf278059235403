#include "backend/cpu/host_memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <memory>
#include <optional>
#include <string>

namespace larmor {
namespace {

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();
constexpr std::size_t kibibyte = 1024;

// From a line such as "MemAvailable:  1024 kB".
std::optional<std::size_t> listed_bytes(const char* path, const std::string& label) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(label)) return std::stoull(line.substr(label.size())) * kibibyte;
  }
  return std::nullopt;
}

std::size_t machine_bytes() {
  return listed_bytes("/proc/meminfo", "MemAvailable:").value_or(unlimited);
}

// The tightest limit on a group or its ancestors. Version 2 writes "max" for none.
std::size_t tightest_limit(const std::filesystem::path& mount, std::filesystem::path group,
                           const char* name) {
  std::size_t tightest = unlimited;
  for (group = group.relative_path();; group = group.parent_path()) {
    std::size_t limit = 0;
    if (std::ifstream(mount / group / name) >> limit) tightest = std::min(tightest, limit);
    if (group.empty()) return tightest;
  }
}

std::size_t control_group_bytes() {
  std::ifstream file("/proc/self/cgroup");
  std::size_t limit = unlimited;
  std::string id;
  std::string controllers;
  std::string group;
  while (std::getline(file, id, ':') && std::getline(file, controllers, ':') &&
         std::getline(file, group)) {
    if (controllers.empty()) {
      limit = std::min(limit, tightest_limit("/sys/fs/cgroup", group, "memory.max"));
    } else if (controllers == "memory") {
      limit =
          std::min(limit, tightest_limit("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
    }
  }
  return limit;
}

}  // namespace

std::size_t available_host_bytes() { return std::min(machine_bytes(), control_group_bytes()); }

std::size_t peak_host_bytes() {
  // getrusage also counts what the launching process held before exec.
  if (const auto bytes = listed_bytes("/proc/self/status", "VmHWM:")) return *bytes;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * kibibyte;
}

void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  // Only whole ones, so that the array takes no more memory than it would have.
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (std::align(huge_page, huge_page, memory, bytes) == nullptr) return;
  madvise(memory, bytes / huge_page * huge_page, MADV_HUGEPAGE);
#endif
}

}  // namespace larmor
