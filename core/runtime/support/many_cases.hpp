#pragma once

namespace larmor {

// Says that this process will run many cases, each on its own thread. They then share what can be
// shared, with no change in any result. Call it before a thread or a device is made.
void expect_many_cases();

bool has_many_cases();

}  // namespace larmor
