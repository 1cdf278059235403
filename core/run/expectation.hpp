#pragma once

#include "run/options.hpp"
#include "runtime/parallel/world.hpp"

namespace larmor {

// A launcher that does not suit the solver's MPI, or that ignores its host file, starts the wrong
// world and reports no error. Throws ResourceError, on every rank, if the world is not the one that
// the flags or else the launcher's environment describe.
void require_expected_world(const World& world, const Options& options);

// Whether this process is the root of a world of its own, though launched as another rank.
bool is_false_root(const World& world);

}  // namespace larmor
