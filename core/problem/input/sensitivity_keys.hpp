#pragma once

#include <string_view>
#include <vector>

#include "problem/input/review.hpp"

namespace larmor {

inline constexpr std::string_view sensitivities_key = "SENSITIVITIES";

// The keys that SENSITIVITIES names, in its order. The review is told of any that cannot have one.
std::vector<const Key*> read_sensitivity_keys(const Parameters& parameters, Review& review);

// Two values of a key, the deck's own or near it, whose difference quotient is the derivative.
struct KeyStep {
  double from;
  double to;
};

KeyStep step_of(const Key& key, const Parameters& parameters);

}  // namespace larmor
