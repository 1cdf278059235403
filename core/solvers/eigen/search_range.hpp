#pragma once

#include "problem/model/model.hpp"

namespace larmor {

// Where growing modes are looked for, in cs/a. A mode draws its energy from the drive, and can do
// so only up to about the diamagnetic frequency.
struct SearchRange {
  explicit SearchRange(const Model& model);

  double highest_frequency;
  double slowest_growth;  // that must be ruled out before a plasma is called stable
  double shift;           // σ
};

}  // namespace larmor
