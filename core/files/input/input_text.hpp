#pragma once

#include <filesystem>
#include <string>

namespace larmor {

// The text of input.cgyro and of input.gacode in a run directory. A file that opens with UTF-16's
// byte-order mark is converted to UTF-8, and any other comes as it is. Both throw RefusedInput if
// the file is missing, unreadable or too long.
std::string read_deck_text(const std::filesystem::path& directory);
std::string read_profiles_text(const std::filesystem::path& directory);

}  // namespace larmor
