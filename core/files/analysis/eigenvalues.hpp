#pragma once

#include "files/analysis/provenance.hpp"
#include "files/analysis/run_summary.hpp"

namespace larmor {

// The rows of a linear run's last stretch, of which there is at least one.
struct LinearRows {
  const std::filesystem::path& directory;
  const Provenance& run;
  const RunSetup& setup;
  const History& history;
  std::size_t first_row;  // of `history` in the files
};

// Adds each mode's answer, and any doubt about the time step. docs/answers.md gives the method.
void add_eigenvalues(const LinearRows& rows, double frequency_tolerance, RunSummary& summary);

// The same for a run with EIGEN_MODES, whose record has them.
void add_found_modes(const ModeSearchRecord& search, double ky, RunSummary& summary);

}  // namespace larmor
