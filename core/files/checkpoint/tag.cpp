#include "files/checkpoint/tag.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "files/checkpoint/damage.hpp"
#include "problem/input/text.hpp"

namespace larmor {
namespace {

constexpr std::string_view mark = "# larmor ";

// CGYRO writes five digits in eleven characters, and reads whatever number those hold.
std::string time_in(std::size_t width, double time) {
  for (int decimals = static_cast<int>(width) - 2; decimals > 0; --decimals) {
    std::string text = fmt::format("{:.{}f}", time, decimals);
    if (text.size() <= width) return text;
  }
  return fmt::format("{:.4E}", time);
}

double non_negative_number(std::string_view line) {
  const std::optional<double> value = parse_number(trim(line));
  if (!value || *value < 0) throw Damage(fmt::format("it has {} for a number", quote(line)));
  return *value;
}

Checksum parse_mark(std::string_view line) {
  Checksum checksum = 0;
  const char* end = line.data() + line.size();
  if (!line.starts_with(mark) || line.size() != mark.size() + 16 ||
      std::from_chars(line.data() + mark.size(), end, checksum, 16).ptr != end) {
    throw Damage(fmt::format("it has {} for a checksum", quote(line)));
  }
  return checksum;
}

}  // namespace

std::string encode(const Tag& tag, bool wide) {
  std::string text =
      fmt::format("{:12}\n{}\n{:.16E}\n", tag.rows, time_in(wide ? 16 : 11, tag.time), tag.substep);
  if (tag.checksum) text += fmt::format("{}{:016x}\n", mark, *tag.checksum);
  return text;
}

Tag parse_tag(std::string_view text) {
  std::vector<std::string_view> lines = split_lines(text);
  while (!lines.empty() && trim(lines.back()).empty()) lines.pop_back();
  if (lines.size() < 2 || lines.size() > 4) throw Damage("it does not have two to four lines");

  const double rows = non_negative_number(lines[0]);
  if (rows != std::floor(rows) || rows > 1e15) throw Damage("its count of rows is impossible");
  Tag tag{static_cast<Offset>(rows), non_negative_number(lines[1]), 0, std::nullopt};
  if (lines.size() > 2) tag.substep = non_negative_number(lines[2]);
  if (lines.size() > 3) tag.checksum = parse_mark(trim(lines[3]));
  return tag;
}

}  // namespace larmor
