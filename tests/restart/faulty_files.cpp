// Loaded with LD_PRELOAD, this makes a file system misbehave without an error. FAULT says how, and
// FAULTY names the file. Each fault leaves a line on the standard output.
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>

namespace {

bool strikes(const std::string& fault, const std::filesystem::path& path) {
  if (fault != std::getenv("FAULT") || path.filename() != std::getenv("FAULTY")) return false;
  std::puts("fault");
  return true;
}

// A stale name leads, the first three times, to the file that FORMERLY names, or to nothing.
int open_faulty(const char* path, int flags, mode_t mode) {
  static int stale_opens = 0;
  std::filesystem::path found = path;
  if (stale_opens < 3 && strikes("stale name", found)) {
    ++stale_opens;
    found.replace_filename(std::getenv("FORMERLY"));
  }
  return openat(AT_FDCWD, found.c_str(), flags, mode);
}

}  // namespace

// These have the C library's names, and its variadic mode is passed like any third argument.
extern "C" int open_with_mode(const char* path, int flags, mode_t mode) asm("open");
extern "C" int open_fortified(const char* path, int flags) asm("__open_2");
extern "C" ssize_t write_faulty(int file, const char* bytes, size_t count, off_t at) asm("pwrite");

int open_with_mode(const char* path, int flags, mode_t mode) {
  return open_faulty(path, flags, mode);
}

int open_fortified(const char* path, int flags) { return open_faulty(path, flags, 0); }

ssize_t write_faulty(int file, const char* bytes, size_t count, off_t at) {
  static int records = 0;
  const auto path = std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(file));
  const bool is_second_record =
      at > 0 && path.filename() == std::getenv("FAULTY") && ++records == 2;
  std::string kept(bytes, count);
  if (is_second_record && strikes("lost record", path)) return static_cast<ssize_t>(count);
  if (is_second_record && strikes("flipped bit", path)) kept.back() ^= 1;
  if (at == 0 && strikes("lost header", path)) return static_cast<ssize_t>(count);
  if (at == 0 && strikes("cut short", path)) {
    std::filesystem::resize_file(path, std::filesystem::file_size(path) - 1);
  }
  return syscall(SYS_pwrite64, file, kept.data(), count, at);
}
