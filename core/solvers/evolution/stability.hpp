#pragma once

#include "problem/input/findings.hpp"
#include "problem/model/model.hpp"
#include "solvers/stepping/error_log.hpp"

namespace larmor {

// Throws NumericalError, with what to try, if this step blew up. It counts from 1 where the state
// last had no past.
void check_step(const Model& model, const StepError& error, Offset step, double time);

// Foresees that, for a fixed step that parallel streaming does not allow.
std::optional<Finding> warn_of_long_step(const Model& model);

// Throws NumericalError if a state with this Σ|h| is close to overflowing its precision.
void check_range(const Model& model, double state_size, double time);

}  // namespace larmor
