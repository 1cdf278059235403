#pragma once

#include "solvers/eigen/mode_search.hpp"

namespace larmor {

// For each nearby model and each mode that the search has found, how far the mode's rate, γ − iω,
// moves to first order:
//
//     ⟨left, (L′ − L)·right⟩/⟨left, right⟩.
//
// The models must have the search's grid. The search's own rates become ⟨left, L·right⟩/⟨left,
// right⟩, which has twice the digits. Throws NumericalError if a left mode is not found.
std::vector<std::vector<Amplitude>> rate_changes(ModeSearch& search,
                                                 const std::vector<std::function<Model()>>& nearby);

}  // namespace larmor
