#pragma once

#include "problem/input/parameters.hpp"
#include "problem/input/review.hpp"

namespace larmor {

// Limits on products of keys. Within them all but the whole distribution's size fit an int.
inline constexpr double max_velocities = 1 << 14;        // N_SPECIES·N_ENERGY·N_XI
inline constexpr double max_modes = 1 << 24;             // N_RADIAL·N_TOROIDAL
inline constexpr double max_spatial_points = 1 << 28;    // N_RADIAL·N_TOROIDAL·N_THETA
inline constexpr double max_time_steps = 2'000'000'000;  // MAX_TIME/DELTA_T

// Refuses combinations of keys that have no meaning, and warns of those that are seldom meant.
void check_consistency(const Parameters& parameters, Review& review);

}  // namespace larmor
