#pragma once

#include "equation/state/phase_space.hpp"

namespace larmor {

void set_initial_condition(const PhaseSpace& space, StatePointer h);

}  // namespace larmor
