#pragma once

#include "problem/model/model.hpp"

namespace larmor {

// The mirror force and the parallel acceleration of a rotating plasma, as the matrix of
// ∂H/∂t = M·H over one species' velocities.
Matrix trapping_matrix(const Model& model, int theta, int species);

// The size of that matrix's diagonal blocks: one energy, unless acceleration couples them.
int trapping_block_size(const Model& model);

}  // namespace larmor
