#pragma once

#include <filesystem>
#include <string>

namespace larmor {

// How to read the rows in a directory, Larmor's or CGYRO's, as RunLayout in
// proto/larmor/v1/layout.proto. It reads no row but to count them, and no event.
std::string layout_json(const std::filesystem::path& directory);

}  // namespace larmor
