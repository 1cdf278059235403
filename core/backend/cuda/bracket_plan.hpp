#pragma once

#include "backend/cuda/bracket_cost.hpp"
#include "equation/nonlinear/bracket.hpp"

namespace larmor {

// The layout of least estimated cost. Throws ResourceError if a transform does not fit in shared
// memory.
BracketLayout plan_bracket(const BracketShape& shape, const GpuLimits& limits);

}  // namespace larmor
