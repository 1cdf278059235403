#include "solvers/evolution/step_clock.hpp"

#include <gtest/gtest.h>

namespace larmor {
namespace {

TEST(StepClock, ThePeakMemoryNeverFalls) {
  StepClock clock({}, 1, 10, Timeline::from(0, 0.1));
  const auto peak_after = [&](std::size_t bytes) {
    return clock
        .add(
            {StepRecord{}}, [=] { return bytes; }, true)
        .at(0)
        .peak_bytes;
  };
  EXPECT_EQ(peak_after(1000), 1000U);
  EXPECT_EQ(peak_after(990), 1000U);
  EXPECT_EQ(peak_after(1010), 1010U);
}

}  // namespace
}  // namespace larmor
