#include "runtime/support/many_cases.hpp"

#include <sys/resource.h>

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
  // Each case keeps a dozen files open, and the usual soft limit is 1024.
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
}

bool has_many_cases() { return expects_many_cases; }

}  // namespace larmor
