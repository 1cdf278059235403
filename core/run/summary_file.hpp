#pragma once

#include "files/analysis/run_summary.hpp"
#include "files/layout/names.hpp"
#include "run/options.hpp"

namespace larmor {

// It is absent while rows are being added. These need the directory's lock, and throw
// ResourceError.

void remove_summary(const std::filesystem::path& directory);
RunSummary summary_after(const Options& options, const Ending& ending);
void write_summary(const RunSummary& summary, const std::filesystem::path& directory);

}  // namespace larmor
