#include "problem/input/spelling.hpp"

#include <algorithm>
#include <vector>

namespace larmor {
namespace {

// Insertions, deletions, replacements and swaps of neighbours count one each.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> table((a.size() + 1) * (b.size() + 1));
  const auto distance = [&](std::size_t i, std::size_t j) -> std::size_t& {
    return table[i * (b.size() + 1) + j];
  };
  for (std::size_t i = 0; i <= a.size(); ++i) distance(i, 0) = i;
  for (std::size_t j = 0; j <= b.size(); ++j) distance(0, j) = j;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    for (std::size_t j = 1; j <= b.size(); ++j) {
      distance(i, j) = std::min({distance(i - 1, j) + 1, distance(i, j - 1) + 1,
                                 distance(i - 1, j - 1) + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        distance(i, j) = std::min(distance(i, j), distance(i - 2, j - 2) + 1);
      }
    }
  }
  return table.back();
}

}  // namespace

const Key* nearest_key(std::string_view name) {
  const Key* nearest = nullptr;
  std::size_t least = name.size() / 2 + 2;
  for (const Key& key : parameter_table()) {
    if (name.size() >= key.name.size() + least) continue;
    // A name cut short, such as BETAE or NONLINEAR, is nearer than its count of edits says.
    const bool is_stem = name.size() > 3 && key.name.starts_with(name);
    const std::size_t distance = is_stem ? 1 : edit_distance(name, key.name);
    if (distance < least) {
      least = distance;
      nearest = &key;
    }
  }
  return nearest;
}

}  // namespace larmor
