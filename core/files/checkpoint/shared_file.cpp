#include "files/checkpoint/shared_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "files/checkpoint/damage.hpp"

namespace larmor {
namespace {

int open_shared(const std::filesystem::path& path, SharedFile::Access access) {
  return open(path.c_str(), (access == SharedFile::Access::read ? O_RDONLY : O_RDWR) | O_CLOEXEC);
}

}  // namespace

SharedFile::SharedFile(std::filesystem::path path, Access access)
    : path_(std::move(path)), descriptor_(open_shared(path_, access)) {
  if (descriptor_ < 0) fail("open");
}

SharedFile::SharedFile(std::filesystem::path path, int descriptor)
    : path_(std::move(path)), descriptor_(descriptor) {}

std::optional<SharedFile> SharedFile::if_present(const std::filesystem::path& path, Access access) {
  SharedFile file(path, -1);
  file.descriptor_ = open_shared(path, access);
  if (file.descriptor_ >= 0) return file;
  if (errno != ENOENT && errno != ESTALE) file.fail("open");
  return std::nullopt;
}

SharedFile::SharedFile(SharedFile&& other) noexcept
    : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

SharedFile::~SharedFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

Offset SharedFile::size() const {
  struct stat status {};
  if (fstat(descriptor_, &status) != 0) fail("read");
  return status.st_size;
}

void SharedFile::read(Offset offset, std::span<char> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pread(descriptor_, bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    // The system's error may pass, so it must not get a checkpoint thrown away.
    if (count < 0) fail("read");
    if (count == 0) throw Damage("it is cut short");
    bytes = bytes.subspan(count);
    offset += count;
  }
}

void SharedFile::write(Offset offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail("write");
    bytes.remove_prefix(count);
    offset += count;
  }
}

void SharedFile::flush() const {
  // Some file systems have nothing to flush, and say so with EINVAL.
  if (fsync(descriptor_) != 0 && errno != EINVAL) fail("write");
}

void SharedFile::forget_cached_pages() const {
  posix_fadvise(descriptor_, 0, 0, POSIX_FADV_DONTNEED);
}

void SharedFile::fail(const char* action) const {
  const char* reason = std::strerror(errno);
  throw ResourceError(fmt::format("cannot {} {}: {}", action, path_.string(), reason));
}

}  // namespace larmor
