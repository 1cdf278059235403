#pragma once

#include "equation/linear/linear_kernels.hpp"

namespace larmor {

// The kernel's result, in the order that suits a CPU. Sixteen registers cannot hold the stencil's
// partial sums, so a strip of radial modes keeps the terms of its last few θ in the cache instead.
// A row must be at least a vector long.
void sweep_linear_terms(const EvaluateLinearTerms& kernel);

}  // namespace larmor
