#pragma once

#include "answers/diagnostics/diagnostics.hpp"
#include "solvers/stepping/error_log.hpp"

namespace larmor {

// One row of a run: everything that is known of it at a print step.
struct PrintStep {
  Offset step;
  double time;
  StepError error;
  double substep;
  Measurement measurement;
};

// The decimals that a row's time and errors are kept to. Its fluxes are kept as floats, or with
// HIPREC_FLAG as doubles.
inline int kept_decimals(bool double_precision) { return double_precision ? 9 : 4; }

}  // namespace larmor
