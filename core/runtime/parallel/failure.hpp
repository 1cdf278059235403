#pragma once

#include <functional>

#include "runtime/parallel/world.hpp"

namespace larmor {

// Runs `work` on every rank, and sees that a failure is reported once and ends them all.
ExitStatus guard(const World& world, const std::function<ExitStatus()>& work,
                 const std::function<void(const Error&)>& report);

// Runs `work`, which must not communicate, on every rank. If any fails, they all throw the error
// of the lowest that did.
void on_each(const Communicator& ranks, const std::function<void()>& work);

// Runs `work` on the root while the others wait. If it fails, they all throw its error.
void on_root(const Communicator& ranks, const std::function<void()>& work);

}  // namespace larmor
