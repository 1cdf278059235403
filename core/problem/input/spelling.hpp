#pragma once

#include <string_view>

#include "problem/input/parameter_table.hpp"

namespace larmor {

// The key that `name` most plausibly misspells, or null if none is near.
const Key* nearest_key(std::string_view name);

}  // namespace larmor
