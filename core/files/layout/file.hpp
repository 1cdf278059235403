#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "runtime/device/complex.hpp"

namespace larmor {

// These throw ResourceError, with the file and the system's reason, and close the file again, so
// that readers on a network file system see what was written.

// Leaves the old contents if it fails.
void replace_file(const std::filesystem::path& path, std::string_view bytes);
// Even a loss of power leaves the old contents or the new.
void replace_file_durably(const std::filesystem::path& path, std::string_view bytes);
void append_to_file(const std::filesystem::path& path, std::string_view bytes);

// Returns once a file's contents, or a directory's names, would survive a loss of power.
void flush_to_disk(const std::filesystem::path& path);

// A network file system's client answers from its cache for up to a minute, but asks the server
// when something is opened. This opens a file, to learn its size, or a directory, to learn its
// names. A path that cannot be opened is left for whoever needs it to report.
void refresh(const std::filesystem::path& path);

// The same for a run directory and its inputs and outputs, which another node may just have
// changed.
void refresh_run_directory(const std::filesystem::path& directory);

std::string read_start_of_file(const std::filesystem::path& path, std::size_t max_bytes);

// Numbers as CGYRO writes them: single precision and five digits, or with HIPREC_FLAG double
// precision and ten.
struct NumberFormat {
  bool double_precision;

  std::string text(double value) const;
  std::string row(std::initializer_list<double> values) const;
  std::string binary(std::span<const double> values) const;
  std::string binary(std::span<const Complex> values) const;
};

}  // namespace larmor
