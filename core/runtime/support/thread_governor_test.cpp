#include "runtime/support/thread_governor.hpp"

#include <gtest/gtest.h>

namespace larmor {
namespace {

// The seconds that short loops take on a made-up machine, where a thread with no free core is late.
double seconds_for_loops(ThreadGovernor& governor, int loops, int most, int free_cores) {
  constexpr double work = 1e-4;
  constexpr double time_slice = 4e-3;
  double total = 0;
  for (int loop = 0; loop < loops; ++loop) {
    const int threads = governor.threads(most);
    const double stalled = threads > free_cores ? time_slice : 1e-6;
    governor.record(threads, work / threads + stalled, stalled);
    total += work / threads + stalled;
  }
  return total;
}

TEST(ThreadGovernor, KeepsEveryThreadOnAFreeMachine) {
  ThreadGovernor governor;
  seconds_for_loops(governor, 100'000, 16, 16);
  EXPECT_EQ(governor.threads(16), 16);
}

TEST(ThreadGovernor, LosesLittleOnABusyMachine) {
  for (const int most : {2, 3, 16, 128}) {
    ThreadGovernor governor;
    EXPECT_LT(seconds_for_loops(governor, 20'000, most, 1), 1.2 * 2) << most;
  }
}

TEST(ThreadGovernor, TakesTheCoresBackOnceTheyAreFree) {
  ThreadGovernor governor;
  seconds_for_loops(governor, 200'000, 8, 1);
  seconds_for_loops(governor, 400'000, 8, 8);
  EXPECT_EQ(governor.threads(8), 8);
}

}  // namespace
}  // namespace larmor
