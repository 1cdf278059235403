#pragma once

#include <map>

#include "files/analysis/history.hpp"
#include "files/output/event_reader.hpp"

namespace larmor {

// Who wrote a directory's last rows and how that ended, from events.jsonl or else from
// out.cgyro.info. A command that took no step counts only where there is nothing else to tell.
struct RunLog {
  struct Attempt {
    double start_time;
    std::map<std::string, double> parameters;
  };

  std::string solver;
  std::string solver_version;
  Ending ending;
  std::optional<bool> nonlinear;
  std::optional<LoggedEigenvalue> last_eigenvalue;
  std::vector<Attempt> attempts;  // Larmor's, that began to step
};

// `ending` is that of an attempt which has yet to log it.
RunLog read_run_log(const std::filesystem::path& directory, const std::optional<Ending>& ending);

// The rows in events.jsonl, for a run that writes no others. Its fluxes are of the whole box.
History read_logged_history(const std::filesystem::path& directory, std::size_t n_species);

}  // namespace larmor
