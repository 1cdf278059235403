#pragma once

#include "files/analysis/run_summary.hpp"
#include "files/analysis/time_window.hpp"
#include "solvers/evolution/stop_rule.hpp"

namespace larmor {

// Everything here comes from the run's files, and none of it from a solver's memory. So a resumed
// run, a finished one and CGYRO's are all treated alike.

struct SummaryRequest {
  std::filesystem::path directory;
  std::vector<std::string> overrides;  // of the deck, which stands in for a run that has not begun
  std::optional<Ending> ending;        // of an attempt that has yet to log it
  std::optional<TimeWindow> window;    // for the fluxes, in place of the search for the transient
};

// Damaged output gives a warning, not an exception.
RunSummary summarize(const SummaryRequest& request);

// Of a nonlinear run's rows from `first_row` up to `end_row`. Nothing if any is damaged, which the
// summary will tell.
std::optional<EnergyFluxRows> read_energy_flux(const std::filesystem::path& directory,
                                               std::size_t first_row, std::size_t end_row,
                                               bool has_exchange);

}  // namespace larmor
