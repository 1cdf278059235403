#include "files/input/input_text.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <cstdint>
#include <fstream>
#include <optional>

#include "problem/input/assignments.hpp"
#include "problem/plasma/radial_profiles.hpp"

namespace larmor {
namespace {

std::optional<std::string> from_utf16(std::string bytes) {
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw ResourceError("this system's iconv cannot read UTF-16: save the input as UTF-8");
  }
  std::string text(2 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread > 0) return std::nullopt;
  return text.substr(0, text.size() - room);
}

std::string read_input_text(const std::filesystem::path& path, std::size_t max_bytes) {
  const auto refusal = [&](const std::string& message) {
    return RefusedInput(fmt::format("{}: {}", path.string(), message),
                        {{{path.filename().string()}, message}});
  };
  std::error_code error;
  const auto size = std::filesystem::file_size(path, error);
  if (error) throw refusal(error.message());
  if (size > max_bytes)
    throw refusal(fmt::format("has {} bytes, and the limit is {}", size, max_bytes));
  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(bytes.data(), static_cast<std::streamsize>(size))) throw refusal("cannot be read");
  if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF")) return bytes;
  if (const std::optional<std::string> text = from_utf16(std::move(bytes))) return *text;
  throw refusal("begins as UTF-16, but is not UTF-16 throughout: save it all as UTF-8");
}

}  // namespace

std::string read_deck_text(const std::filesystem::path& directory) {
  return read_input_text(directory / deck_file_name, 1 << 20);
}

std::string read_profiles_text(const std::filesystem::path& directory) {
  return read_input_text(directory / profile_file_name, 16 << 20);
}

}  // namespace larmor
