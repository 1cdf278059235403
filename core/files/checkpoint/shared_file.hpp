#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

#include "runtime/device/complex.hpp"

namespace larmor {

// A file that is read or written at given offsets, so that several processes can share it. Failures
// are ResourceErrors, except that a file which ends too soon is Damage.
class SharedFile {
 public:
  enum class Access { read, write };

  // The file must exist. One that is opened to be written can be read too.
  SharedFile(std::filesystem::path path, Access access);
  static std::optional<SharedFile> if_present(const std::filesystem::path& path, Access access);

  SharedFile(SharedFile&& other) noexcept;
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;
  ~SharedFile();

  Offset size() const;
  void read(Offset offset, std::span<char> bytes) const;
  void write(Offset offset, std::string_view bytes) const;

  // Returns once what this process wrote is on the disk.
  void flush() const;

  // So that the next reads come from the disk or the server.
  void forget_cached_pages() const;

 private:
  SharedFile(std::filesystem::path path, int descriptor);

  [[noreturn]] void fail(const char* action) const;

  std::filesystem::path path_;
  int descriptor_;
};

}  // namespace larmor
