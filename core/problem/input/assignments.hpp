#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "problem/input/findings.hpp"

namespace larmor {

inline constexpr std::string_view deck_file_name = "input.cgyro";

// KEY=VALUE, before either side is interpreted.
struct Assignment {
  std::string value;
  Place place;  // has the key, in upper case
  bool is_override = false;
};

// The deck's assignments, then the overrides. Lines that are neither these nor comments are errors.
std::vector<Assignment> read_assignments(std::string_view text,
                                         const std::vector<std::string>& overrides,
                                         Findings& errors);

}  // namespace larmor
