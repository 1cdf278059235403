#include "problem/input/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>

#include "problem/input/findings.hpp"

namespace larmor {
namespace {

constexpr std::string_view blanks = " \t\f\v";

}  // namespace

std::string read_text_file(const std::filesystem::path& path, std::size_t max_bytes) {
  const auto refusal = [&](const std::string& message) {
    return RefusedInput(fmt::format("{}: {}", path.string(), message),
                        {{{path.filename().string()}, message}});
  };
  std::error_code error;
  const auto size = std::filesystem::file_size(path, error);
  if (error) throw refusal(error.message());
  if (size > max_bytes)
    throw refusal(fmt::format("has {} bytes, and the limit is {}", size, max_bytes));
  std::string text(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(text.data(), static_cast<std::streamsize>(size))) throw refusal("cannot be read");
  return as_utf8(std::move(text));
}

std::string as_utf8(std::string bytes) {
  if (bytes.size() < 4) return bytes;
  // Without a byte-order mark, the first character is taken to be ASCII.
  const bool is_little_endian = bytes.starts_with("\xFF\xFE") || (bytes[0] != 0 && bytes[1] == 0);
  const bool is_big_endian = bytes.starts_with("\xFE\xFF") || (bytes[0] == 0 && bytes[1] != 0);
  if (!is_little_endian && !is_big_endian) return bytes;

  std::string text;
  const auto byte = [&](std::size_t i) -> unsigned { return static_cast<unsigned char>(bytes[i]); };
  const auto put = [&](unsigned value) { text += static_cast<char>(value); };
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    unsigned code = is_little_endian ? byte(i) | byte(i + 1) << 8 : byte(i) << 8 | byte(i + 1);
    if (code >= 0xD800 && code < 0xE000)
      code = '?';  // half of a pair, which only a comment can use
    if (code < 0x80) {
      put(code);
      continue;
    }
    if (code >= 0x800) put(0xE0 | code >> 12);
    put(code >= 0x800 ? 0x80 | (code >> 6 & 0x3F) : 0xC0 | code >> 6);
    put(0x80 | (code & 0x3F));
  }
  // Half a character shows that the file is not UTF-16 throughout.
  if (bytes.size() % 2 != 0) put(0);
  return text;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find_first_of("\r\n")));
    text.remove_prefix(lines.back().size());
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
  }
  return lines;
}

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

std::string upper_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'a' && c <= 'z') c = static_cast<char>(c - 'a' + 'A');
  }
  return result;
}

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  for (text = trim(text); !text.empty(); text = trim(text.substr(words.back().size()))) {
    words.push_back(text.substr(0, text.find_first_of(blanks)));
  }
  return words;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != &parts.front()) text += separator;
    text += part;
  }
  return text;
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  std::string digits = upper_case(text);
  std::replace(digits.begin(), digits.end(), 'D', 'E');
  double value = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, value);
  if (error != std::errc() || stop != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 48;
  return fmt::format("{:?}{}", text.substr(0, longest), text.size() > longest ? "..." : "");
}

}  // namespace larmor
