#pragma once

#include "equation/nonlinear/bracket_task.hpp"
#include "testing/rig.hpp"

namespace larmor::testing {

// ∂h/∂x ∂χ/∂y − ∂h/∂y ∂χ/∂x by direct convolution, for every velocity and θ. Its cost is in
// proportion to the modes of χ that are not zero.
Numbers convolved_bracket(const Rig& rig, const Numbers& h, const Numbers& chi);

// A task for all velocities whose stage update stores just the bracket.
BracketTask bare_bracket_task(const PhaseSpaceView& space, StatePointer h, const Complex* fields,
                              StatePointer out);

}  // namespace larmor::testing
