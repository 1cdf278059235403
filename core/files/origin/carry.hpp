#pragma once

#include "equation/plasma_state.hpp"
#include "files/output/progress.hpp"
#include "files/record/run_record.hpp"

namespace larmor {

// Carries the newest sound state of the run in `origin.directory` into h, and changes no file.
// Every rank calls this. Only the root needs `origin`, and gets it back with that state's time.
// Throws InputError if there is no such state.
OriginRecord carry_state(OriginRecord origin, PlasmaState& state, const Notify& notify);

}  // namespace larmor
