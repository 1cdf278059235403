#pragma once

#include <map>

#include "analysis/history.hpp"
#include "output/outcome.hpp"

namespace larmor {

// Who ran in a directory and how that ended, from events.jsonl or else from out.cgyro.info.
struct RunLog {
  struct Eigenvalue {
    double time;
    std::complex<double> value;
    double spread;
  };

  std::string solver;
  std::string solver_version;
  Ending ending;  // of the last attempt

  // The rest is of the last attempt that got as far as stepping, and so of the output.
  std::string stepping_outcome;
  std::optional<bool> nonlinear;
  std::map<std::string, double> parameters;  // empty unless it logged them
  std::optional<Eigenvalue> last_eigenvalue;
};

// `ending` is that of an attempt which has yet to log it.
RunLog read_run_log(const std::filesystem::path& directory, const std::optional<Ending>& ending);

// The rows in events.jsonl, for a run that writes no others. Its fluxes are of the whole box.
History read_logged_history(const std::filesystem::path& directory, std::size_t n_species);

}  // namespace larmor
