#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "problem/input/findings.hpp"
#include "problem/input/parameter_table.hpp"

namespace larmor {

struct Setting {
  const Key* key;
  double value;
  Place place;
};

struct Deck {
  Parameters parameters;
  std::vector<Finding> warnings;  // what the user may not have meant
  std::vector<Finding> notes;     // what is harmless but worth knowing
  std::vector<Setting> settings;  // the keys that it gives, in the order of the table
  std::map<std::string, std::string> inert_keys;  // those of them with no effect, and why
  std::vector<const Key*> sensitivities;          // the keys that SENSITIVITIES names
  Place sensitivities_place;
};

// Applies the overrides ("KEY=VALUE") to the text of an input.cgyro, and validates the result.
// Throws RefusedInput with every problem found.
Deck parse_deck(std::string_view text, const std::vector<std::string>& overrides = {});

// Adds what follows from the keys as they were given.
Parameters with_implied_values(Parameters parameters);

}  // namespace larmor
