#pragma once

#include <functional>

#include "equation/state/phase_space.hpp"
#include "equation/transfer/mode_fields.hpp"

namespace larmor {

// Gives the old h of one velocity and toroidal mode, as [p][θ]. Several threads call it at once.
using StateReader = std::function<void(int velocity, int n, std::span<Complex> values)>;

// Carries the turbulence of another model into h. Every rank calls this, and has one toroidal mode
// on the host at a time. docs/reruns.md gives the method.
//
// Returns the share of the old waves' Σ⟨|φ|²⟩ that lies within the new grid.
double transfer_state(const Model& before, const StateReader& read, const PhaseSpace& space,
                      StatePointer h);

}  // namespace larmor
