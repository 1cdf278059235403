#pragma once

#include "fields/phase_space.hpp"

namespace larmor {

void set_initial_condition(const PhaseSpace& space, StatePointer h);

}  // namespace larmor
