#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "problem/input/findings.hpp"

namespace larmor {

inline constexpr std::string_view deck_file_name = "input.cgyro";

// KEY=VALUE, before the key is looked up.
struct Assignment {
  std::string value;
  std::optional<double> number;  // if the value is one
  Place place;                   // has the key, in upper case
  bool is_override = false;
};

// The deck's assignments, then the overrides. Lines that are neither these nor comments are errors.
// Throws RefusedInput for a deck that is not text.
std::vector<Assignment> read_assignments(std::string_view text,
                                         const std::vector<std::string>& overrides,
                                         Findings& errors);

}  // namespace larmor
