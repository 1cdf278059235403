#pragma once

#include "files/analysis/run_summary.hpp"

namespace larmor {

// Says what each of a linear summary's modes is, as far as the files tell. docs/modes.md gives the
// definitions. The fluxes are no weights if NONLINEAR_FLAG was set, as it may be for one mode.
void add_characters(const std::filesystem::path& directory, const SetupRecord& record,
                    const RunSetup& setup, bool has_weights, RunSummary& summary);

}  // namespace larmor
