#pragma once

#include "analysis/run_summary.hpp"
#include "run/options.hpp"

namespace larmor {

// summary.json, which exists only between attempts. These need the directory's lock, and throw
// ResourceError.

void remove_summary(const std::filesystem::path& directory);
RunSummary write_summary(const Options& options, const Ending& ending);

}  // namespace larmor
