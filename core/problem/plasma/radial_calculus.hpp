#pragma once

#include "problem/plasma/radial_profiles.hpp"

namespace larmor {

// Both need at least three points, with `x` ascending.

// df/dx at each point, from the parabola through it and its neighbours.
Profile derivative(const Profile& f, const Profile& x);

// The natural cubic spline through the points, evaluated at `at`.
double interpolate(const Profile& f, const Profile& x, double at);

}  // namespace larmor
