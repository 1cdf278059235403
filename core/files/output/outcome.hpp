#pragma once

#include <string>

#include "runtime/support/error.hpp"
#include "solvers/evolution/position.hpp"

namespace larmor {

inline ExitStatus exit_status_of(Outcome outcome) {
  return outcome == Outcome::stopped ? ExitStatus::stopped : ExitStatus::finished;
}

// As proto/larmor/v1/events.proto names them.
inline const char* name_of(Outcome outcome) {
  if (outcome == Outcome::stopped) return "OUTCOME_STOPPED";
  if (outcome == Outcome::converged) return "OUTCOME_CONVERGED";
  return outcome == Outcome::stable ? "OUTCOME_STABLE" : "OUTCOME_COMPLETED";
}

inline const char* name_of(ExitStatus status) {
  if (status == ExitStatus::bad_input) return "OUTCOME_BAD_INPUT";
  return status == ExitStatus::numerical_failure ? "OUTCOME_NUMERICAL_FAILURE"
                                                 : "OUTCOME_NO_RESOURCES";
}

// How an attempt ended, well or not.
struct Ending {
  std::string outcome;  // one of those names, or empty if it has not ended
  std::string message;

  bool operator==(const Ending&) const = default;
};

}  // namespace larmor
