#include "files/layout/records.hpp"

#include <algorithm>
#include <climits>

#include "files/layout/names.hpp"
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

// Gives each whole line without its end, and its length in the file.
void scan_lines(const std::filesystem::path& path,
                const std::function<bool(std::string&, Offset)>& visit) {
  constexpr std::size_t longest_line = 1 << 20;
  if (bytes_in(path) == 0) return;
  std::ifstream file(path, std::ios::binary);
  std::string block(1 << 16, '\0');
  std::string line;
  Offset length = 0;
  while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
    for (std::string_view rest(block.data(), file.gcount()); !rest.empty();) {
      const std::string_view part = rest.substr(0, rest.find('\n'));
      line += part.substr(0, longest_line - line.size());
      length += std::ssize(part);
      if (part.size() == rest.size()) break;
      rest.remove_prefix(part.size() + 1);
      if (!visit(line, length + 1)) return;
      line.clear();
      length = 0;
    }
  }
  if (!file.eof()) throw ResourceError("cannot read " + path.string());
}

}  // namespace

void require_output(const std::filesystem::path& directory, const std::string& name) {
  std::error_code error;
  if (!std::filesystem::exists(directory / name, error)) throw AbsentOutput(name + " is absent");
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

std::size_t bytes_in(const std::filesystem::path& path) {
  std::error_code error;
  const std::size_t size = std::filesystem::file_size(path, error);
  return error ? 0 : size;
}

void for_each_line(const std::filesystem::path& path,
                   const std::function<bool(const std::string&)>& visit) {
  scan_lines(path, [&](std::string& line, Offset /*length*/) {
    if (line.ends_with('\r')) line.pop_back();
    return visit(line);
  });
}

Lines first_lines(const std::filesystem::path& path, Offset limit) {
  Lines lines;
  scan_lines(path, [&](std::string& /*line*/, Offset length) {
    if (lines.count >= limit) return false;
    lines = {lines.count + 1, lines.bytes + length};
    return true;
  });
  return lines;
}

Offset count_rows(const std::filesystem::path& directory) {
  return first_lines(directory / times_file, LLONG_MAX).count;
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

RecordFile::RecordFile(const std::filesystem::path& directory, const SeriesFile& file)
    : path_(directory / file.name),
      width_(file.reals()),
      real_bytes_(file.real_bytes),
      first_byte_(file.first_byte),
      rows_((std::max(bytes_in(path_), first_byte_) - first_byte_) / file.record_bytes()) {
  if (rows_ > 0) file_.open(path_, std::ios::binary);
}

std::vector<double> RecordFile::read(std::size_t row) {
  if (row != next_row_)
    file_.seekg(static_cast<std::streamoff>(first_byte_ + row * width_ * real_bytes_));
  next_row_ = row + 1;
  auto values =
      real_bytes_ == 8 ? read_reals<double>(file_, width_) : read_reals<float>(file_, width_);
  if (!file_) throw ResourceError("cannot read " + path_.string());
  return values;
}

}  // namespace larmor
