#include "run/directory_lock.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <thread>

#include "files/layout/file.hpp"
#include "files/layout/names.hpp"
#include "runtime/support/error.hpp"

namespace larmor {
namespace {

// Returns the system's error number, or zero.
int lock(int descriptor, std::chrono::seconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (flock(descriptor, LOCK_EX | LOCK_NB) != 0) {
    const int reason = errno;
    if (reason != EWOULDBLOCK || std::chrono::steady_clock::now() >= deadline) return reason;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return 0;
}

}  // namespace

// The file is never removed: a solver that had just opened it would then lock a file of its own.
DirectoryLock::DirectoryLock(const std::filesystem::path& directory, std::chrono::seconds patience)
    : descriptor_(open((directory / lock_file).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  const int reason = descriptor_ < 0 ? errno : lock(descriptor_, patience);
  // Only now has the last solver finished with the directory.
  refresh_run_directory(directory);
  if (reason == 0) return;
  if (descriptor_ < 0) {
    throw ResourceError(
        fmt::format("cannot write in {}: {}", directory.string(), std::strerror(reason)));
  }
  if (reason == EWOULDBLOCK) {
    close(descriptor_);
    throw ResourceError(fmt::format("another solver is running in {}", directory.string()));
  }
  warning_ = fmt::format(
      "this file system has no locks ({}), so nothing keeps a second solver out of the directory",
      std::strerror(reason));
}

bool DirectoryLock::is_held(const std::filesystem::path& directory) {
  const int descriptor = open((directory / lock_file).c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool is_held = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(descriptor);
  return is_held;
}

DirectoryLock::~DirectoryLock() { close(descriptor_); }

}  // namespace larmor
