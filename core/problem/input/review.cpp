#include "problem/input/review.hpp"

#include <string>

namespace larmor {

void Review::report(Findings& findings, Keys keys, std::string_view message) {
  const Assignment* first_given = nullptr;
  for (const std::string_view name : keys) {
    const Entry& entry = (*this)[*find_key(name)];
    if (entry.faulty) return;
    if (first_given == nullptr) first_given = entry.assignment;
  }
  Place place = first_given ? first_given->place : Place{std::string(deck_file_name)};
  place.key = *keys.begin();
  findings.add(place, message);
}

}  // namespace larmor
