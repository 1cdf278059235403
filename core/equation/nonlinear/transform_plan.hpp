#pragma once

#include <vector>

#include "runtime/device/complex.hpp"

namespace larmor {

// A transform of at least two passes. Pass k has butterflies of radices[k] legs.
struct TransformPlan {
  std::vector<int> radices;

  int length() const;

  // For each pass but the last, [leg − 1][position within the span].
  std::vector<Complex> twiddles() const;
};

// What a back end's transforms can do, and what they cost it.
struct TransformChoices {
  std::vector<int> radices;
  std::vector<int> last_radices;
  double pass_cost;  // of moving a point through one pass, in floating-point operations
  double base_cost;  // of a point, whatever the passes
  std::vector<int> first_radices = {};  // if the first pass is limited to others than `radices`
};

// The cheapest plan that is at least this long.
TransformPlan plan_transform(int min_length, const TransformChoices& choices);

}  // namespace larmor
