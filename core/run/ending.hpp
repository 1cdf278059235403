#pragma once

#include "files/output/reporter.hpp"
#include "run/bookkeeper.hpp"

namespace larmor {

// How the root ends a command that did not fail.

// After the last step. The summary is written before the last event, so that whoever waits for that
// finds it.
void finish_run(const Options& options, const Model& model, const Position& position,
                const Summary& costs, const Reporter& reporter);

// In place of any step: repeats the answer, and changes no result.
void finish_without_a_step(const Options& options, const Model& model, const InputFiles& input,
                           const Position& position, const Reporter& reporter);

}  // namespace larmor
