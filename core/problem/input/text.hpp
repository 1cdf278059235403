#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace larmor {

inline constexpr std::string_view zero_byte_complaint =
    "this is not plain text, as it holds a zero byte. It may be UTF-16 with no byte-order mark, as "
    "PowerShell's >> leaves it: save the whole file as UTF-8";

// Lines end in LF, CRLF or CR. A leading byte-order mark is dropped.
std::vector<std::string_view> split_lines(std::string_view text);

std::string_view trim(std::string_view text);
std::string upper_case(std::string_view text);
std::vector<std::string_view> split_words(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

// A finite number as C or Fortran writes it (+1.5, 16., 1.0d-3), with nothing after it.
std::optional<double> parse_number(std::string_view text);

// The start of `text` in quotes, escaped so that any bytes are safe to print.
std::string quote(std::string_view text);

}  // namespace larmor
