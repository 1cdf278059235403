#pragma once

#include <functional>

#include "files/output/reporter.hpp"
#include "run/course.hpp"

namespace larmor {

// What --check says of a search with EIGEN_MODES.
Finding note_on_search(const Model& model);

// Such a search in a run directory, on this rank's cores alone. It needs the directory's lock.
Outcome search_for_modes(const Model& model, const Options& options, const InputFiles& input,
                         const Reporter& reporter, const std::function<bool()>& should_stop);

}  // namespace larmor
