#include "files/layout/file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <vector>

#include "runtime/support/error.hpp"
#include "solvers/evolution/print_step.hpp"

namespace larmor {
namespace {

[[noreturn]] void fail(const char* action, const std::filesystem::path& path, int reason) {
  throw ResourceError(
      fmt::format("cannot {} {}: {}", action, path.string(), std::strerror(reason)));
}

// Returns the system's error number, or zero.
int write(const std::filesystem::path& path, std::string_view bytes, const char* mode) {
  std::FILE* file = std::fopen(path.c_str(), mode);
  if (file == nullptr) return errno;
  const bool written =
      bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  return std::fclose(file) == 0 && written ? 0 : errno;
}

template <class T>
std::string bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

void replace(const std::filesystem::path& path, std::string_view bytes, bool durably) {
  const std::filesystem::path draft = path.parent_path() / ".larmor.draft";
  int reason = write(draft, bytes, "wb");
  if (reason == 0 && durably) flush_to_disk(draft);
  if (reason == 0 && std::rename(draft.c_str(), path.c_str()) != 0) reason = errno;
  if (reason == 0) return;
  std::remove(draft.c_str());
  fail("write", path, reason);
}

}  // namespace

void replace_file(const std::filesystem::path& path, std::string_view bytes) {
  replace(path, bytes, false);
}

void replace_file_durably(const std::filesystem::path& path, std::string_view bytes) {
  replace(path, bytes, true);
}

void append_to_file(const std::filesystem::path& path, std::string_view bytes) {
  if (const int reason = write(path, bytes, "ab"); reason != 0) fail("write", path, reason);
}

void flush_to_disk(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail("open", path, errno);
  const int reason = fsync(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  // Some file systems cannot flush a directory, and say so with EINVAL.
  if (reason != 0 && reason != EINVAL) fail("write", path, reason);
}

void refresh(const std::filesystem::path& path) {
  // Without O_NONBLOCK, a named pipe would wait for a writer.
  const int descriptor = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor >= 0) close(descriptor);
}

void refresh_run_directory(const std::filesystem::path& directory) {
  refresh(directory);
  std::error_code error;
  for (std::filesystem::directory_iterator entry(directory, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    if (name.starts_with("input.") || name.starts_with("bin.") || name.starts_with("out.") ||
        name.ends_with(".json") || name.ends_with(".jsonl")) {
      refresh(entry->path());
    }
  }
}

std::string read_start_of_file(const std::filesystem::path& path, std::size_t max_bytes) {
  std::string bytes(std::min<std::size_t>(std::filesystem::file_size(path), max_bytes), '\0');
  std::FILE* file = std::fopen(path.c_str(), "rb");
  if (file == nullptr) fail("read", path, errno);
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file));
  const int reason = std::ferror(file) != 0 ? errno : 0;
  std::fclose(file);
  if (reason != 0) fail("read", path, reason);
  return bytes;
}

std::string NumberFormat::text(double value) const {
  const int decimals = kept_decimals(double_precision);
  return fmt::format("{:{}.{}E}", value, decimals + 7, decimals);
}

std::string NumberFormat::row(std::initializer_list<double> values) const {
  std::string line;
  for (const double value : values) line += (line.empty() ? "" : " ") + text(value);
  return line + '\n';
}

std::string NumberFormat::binary(std::span<const double> values) const {
  if (double_precision) return bytes_of(values);
  return bytes_of<float>(std::vector<float>(values.begin(), values.end()));
}

std::string NumberFormat::binary(std::span<const Complex> values) const {
  return binary({reinterpret_cast<const double*>(values.data()), 2 * values.size()});
}

}  // namespace larmor
