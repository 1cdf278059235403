#pragma once

#include "answers/diagnostics/diagnostics.hpp"

namespace larmor {

// A linear mode's amplitude means nothing, and it grows or decays without bound. This multiplies
// each mode whose largest field is outside [low, high] by the power of two that brings that near 1,
// which changes no digit. Returns the exponents [n], or nothing if no mode was outside. Every rank
// calls it, between steps.
std::vector<int> rescale_modes(PlasmaState& state, Diagnostics& diagnostics, double low,
                               double high);

// The largest field that a row of output can hold.
double largest_written_field(const Model& model);

// The largest that the steps can bear, and how many of them may pass before it is looked at again.
double largest_stepped_field(const Model& model);
Offset steps_between_rescalings(const Model& model);

}  // namespace larmor
