#pragma once

#include "equation/state/phase_space.hpp"

namespace larmor {

// Each of these brings an array from all ranks to the root. What the others get is meaningless.

enum class Holders {
  all_velocity_ranks,  // have the same values
  each_velocity_rank   // has a share of the sum
};

// For an array [any][n][inner], of which each rank has its toroidal modes.
std::vector<Complex> collect_modes(const PhaseSpace& space, std::vector<Complex> values,
                                   std::size_t inner, Holders holders);

// For a distribution of one toroidal mode.
std::vector<Complex> collect_velocities(const PhaseSpace& space,
                                        const std::vector<Complex>& values);

}  // namespace larmor
