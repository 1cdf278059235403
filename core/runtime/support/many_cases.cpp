#include "runtime/support/many_cases.hpp"

#include <atomic>
#include <cstdlib>

namespace larmor {
namespace {

std::atomic<bool> expects_many_cases = false;

}  // namespace

void expect_many_cases() {
  expects_many_cases = true;
  // CUDA reads this once. By default only 8 of its streams run independently, and 32 is the most.
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 0);
}

bool has_many_cases() { return expects_many_cases; }

}  // namespace larmor
