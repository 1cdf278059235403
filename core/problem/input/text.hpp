#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace larmor {

// Throws InputError if the file is missing, unreadable or longer than `max_bytes`.
std::string read_text_file(const std::filesystem::path& path, std::size_t max_bytes);

// Converts UTF-16, which some Windows programs write, and leaves other text as it is.
std::string as_utf8(std::string bytes);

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
