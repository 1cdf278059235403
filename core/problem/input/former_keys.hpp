#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace larmor {

// Keys that CGYRO once had, or has only on a development branch.
struct FormerKeys {
  std::string_view names;  // separated by spaces
  std::string_view fate;   // what became of them
  bool changed_physics;
  std::optional<double> harmless_value;  // the one that asks for what Larmor does anyway

  bool accepts(std::optional<double> value) const {
    return !changed_physics || (value.has_value() && value == harmless_value);
  }
};

std::span<const FormerKeys> former_keys();

// The entry that lists this upper-case name, or null.
const FormerKeys* find_former_key(std::string_view name);

}  // namespace larmor
