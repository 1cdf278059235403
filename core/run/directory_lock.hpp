#pragma once

#include <chrono>
#include <filesystem>
#include <string>

namespace larmor {

// Keeps other solvers out of a run directory. The system holds the lock, so it ends with the
// process however that ends.
class DirectoryLock {
 public:
  // Throws ResourceError if another process keeps it for longer than `patience`, or the directory
  // cannot be written.
  DirectoryLock(const std::filesystem::path& directory, std::chrono::seconds patience);
  DirectoryLock(const DirectoryLock&) = delete;
  DirectoryLock& operator=(const DirectoryLock&) = delete;
  ~DirectoryLock();

  // By any solver. It creates no file.
  static bool is_held(const std::filesystem::path& directory);

  // Empty unless the file system has no locks.
  const std::string& warning() const { return warning_; }

 private:
  int descriptor_;
  std::string warning_;
};

}  // namespace larmor
