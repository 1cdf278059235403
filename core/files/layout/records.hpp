#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "files/layout/series.hpp"
#include "runtime/device/complex.hpp"

namespace larmor {

// A file of a run that is not in CGYRO's format.
struct DamagedOutput : std::runtime_error {
  using runtime_error::runtime_error;
};

// A file that the answer needs is not there, as when only some were copied.
struct AbsentOutput : DamagedOutput {
  using DamagedOutput::DamagedOutput;
};

// Throws AbsentOutput.
void require_output(const std::filesystem::path& directory, const std::string& name);

// Readers of output that may be growing, or was cut short. What is not a regular file is empty, and
// one that cannot be read throws ResourceError.

// Visits each line that has its end, for as long as `visit` returns true. Of a line that is longer
// than any solver writes, it gets only the start.
void for_each_line(const std::filesystem::path& path,
                   const std::function<bool(const std::string&)>& visit);

// Of whole lines, up to a limit.
struct Lines {
  Offset count = 0;
  Offset bytes = 0;
};
Lines first_lines(const std::filesystem::path& path, Offset limit);

// The lines of out.cgyro.time, sound or not.
Offset count_rows(const std::filesystem::path& directory);

// A number as Fortran prints it. Empty unless it is finite.
std::optional<double> parse_fortran_number(std::string_view word);

// The first `columns` numbers of each line, up to the first line that lacks them.
std::vector<double> read_columns(const std::filesystem::path& path, std::size_t columns);

std::size_t bytes_in(const std::filesystem::path& path);

// A binary series.
class RecordFile {
 public:
  RecordFile(const std::filesystem::path& directory, const SeriesFile& file);

  // The whole ones.
  std::size_t rows() const { return rows_; }
  std::vector<double> read(std::size_t row);

 private:
  std::filesystem::path path_;
  std::size_t width_;
  std::size_t real_bytes_;
  std::size_t first_byte_;
  std::size_t rows_;
  std::optional<std::size_t> next_row_;
  std::ifstream file_;
};

}  // namespace larmor
