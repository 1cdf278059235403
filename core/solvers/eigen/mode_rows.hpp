#pragma once

#include "solvers/eigen/refinement.hpp"
#include "solvers/evolution/print_step.hpp"

namespace larmor {

// The rows that a run would have if it held this mode alone, with its largest |φ| near 1. Readers
// of CGYRO's files need more than one, so there are three, a time of 1/|ω + iγ| apart.
std::vector<PrintStep> rows_of_mode(Model model, Device& device, const Eigenpair& mode);

}  // namespace larmor
