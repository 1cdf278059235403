#pragma once

#include "solvers/eigen/refinement.hpp"

namespace larmor {

struct FoundModes {
  std::vector<Eigenpair> modes;  // fastest first, and all growing
  double growth_floor = 0;       // no other mode grows faster,
  double highest_frequency = 0;  // unless its |ω| is above this
};

// The largest residual of a mode that is found.
inline constexpr double mode_tolerance = 1e-5;

// Finds the `count` fastest-growing modes, or as many as there are. docs/eigenvalues.md gives the
// method. Throws NumericalError if it cannot be sure of the fastest. `poll` is called often, and
// may throw.
FoundModes find_modes(
    LineEquation& equation, int count, const std::function<void()>& poll = [] {});

// About the most memory that this takes.
double mode_search_bytes(const Model& model);

}  // namespace larmor
