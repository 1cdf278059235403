#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <vector>

namespace larmor {

// Readers of output that may be growing, or was cut short. What is not a regular file is empty, and
// one that cannot be read throws ResourceError.

// Visits each line that has its end, for as long as `visit` returns true.
void for_each_line(const std::filesystem::path& path,
                   const std::function<bool(const std::string&)>& visit);

// The first `columns` numbers of each line, up to the first line that lacks them.
std::vector<double> read_columns(const std::filesystem::path& path, std::size_t columns);

std::size_t bytes_in(const std::filesystem::path& path);

// A bin.cgyro file, which has a record of `width` reals for each row.
class RecordFile {
 public:
  RecordFile(const std::filesystem::path& path, std::size_t width, std::size_t real_bytes);

  // The whole ones.
  std::size_t rows() const { return rows_; }
  std::vector<double> read(std::size_t row);

 private:
  std::filesystem::path path_;
  std::size_t width_;
  std::size_t real_bytes_;
  std::size_t rows_;
  std::size_t next_row_ = 0;
  std::ifstream file_;
};

}  // namespace larmor
