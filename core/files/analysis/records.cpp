#include "files/analysis/records.hpp"

#include "problem/input/text.hpp"
#include "runtime/support/error.hpp"

namespace larmor {
namespace {

template <class Real>
std::vector<double> read_reals(std::ifstream& file, std::size_t count) {
  std::vector<Real> values(count);
  file.read(reinterpret_cast<char*>(values.data()),
            static_cast<std::streamsize>(count * sizeof(Real)));
  return {values.begin(), values.end()};
}

// Fortran leaves out the E of an exponent with three digits.
std::optional<double> parse_fortran_number(std::string_view word) {
  std::string text(word);
  const std::size_t sign = text.find_last_of("+-");
  if (sign != std::string::npos && sign > 0 && text[sign - 1] >= '0' && text[sign - 1] <= '9') {
    text.insert(sign, "E");
  }
  return parse_number(text);
}

}  // namespace

std::size_t bytes_in(const std::filesystem::path& path) {
  std::error_code error;
  const std::size_t size = std::filesystem::file_size(path, error);
  return error ? 0 : size;
}

void for_each_line(const std::filesystem::path& path,
                   const std::function<bool(const std::string&)>& visit) {
  if (bytes_in(path) == 0) return;
  std::ifstream file(path, std::ios::binary);
  for (std::string line; std::getline(file, line) && !file.eof();) {
    if (line.ends_with('\r')) line.pop_back();
    if (!visit(line)) return;
  }
  if (!file.eof()) throw ResourceError("cannot read " + path.string());
}

std::vector<double> read_columns(const std::filesystem::path& path, std::size_t columns) {
  std::vector<double> values;
  for_each_line(path, [&](const std::string& line) {
    const std::vector<std::string_view> words = split_words(line);
    if (words.empty()) return true;
    for (std::size_t i = 0; i < columns; ++i) {
      const auto value = i < words.size() ? parse_fortran_number(words[i]) : std::nullopt;
      if (!value) return false;
      values.push_back(*value);
    }
    return true;
  });
  values.resize(values.size() / columns * columns);
  return values;
}

RecordFile::RecordFile(const std::filesystem::path& path, std::size_t width, std::size_t real_bytes)
    : path_(path),
      width_(width),
      real_bytes_(real_bytes),
      rows_(bytes_in(path) / (width * real_bytes)) {
  if (rows_ > 0) file_.open(path, std::ios::binary);
}

std::vector<double> RecordFile::read(std::size_t row) {
  if (row != next_row_) file_.seekg(static_cast<std::streamoff>(row * width_ * real_bytes_));
  next_row_ = row + 1;
  auto values =
      real_bytes_ == 8 ? read_reals<double>(file_, width_) : read_reals<float>(file_, width_);
  if (!file_) throw ResourceError("cannot read " + path_.string());
  return values;
}

}  // namespace larmor
