#pragma once

#include "run/input_files.hpp"
#include "solvers/eigen/mode_search.hpp"

namespace larmor {

// The keys whose sensitivities a search is to give: the deck's, and then those that a search of
// the same plasma has given here before, if there is one.
std::vector<const Key*> keys_to_differentiate(const InputFiles& input,
                                              const ModeSearchRecord* earlier);

// Whether a search that has ended gave all that the deck asks for.
bool has_all_sensitivities(const InputFiles& input, const ModeSearchRecord& search);

// Differentiates the modes that a search has found. Each key is moved in turn, and all that follows
// from it is worked out afresh. Throws NumericalError.
std::vector<Sensitivity> find_sensitivities(const std::vector<const Key*>& keys,
                                            const InputFiles& input, ModeSearch& search);

}  // namespace larmor
