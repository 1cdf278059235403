#include "backend/cuda/bracket_schedule.hpp"

#include <gtest/gtest.h>

#include <array>
#include <random>

namespace larmor {
namespace {

// A block that waited for a later one could hang the GPU.
TEST(BracketSchedule, GivesEachPartOnceAndAfterAllThatItWaitsFor) {
  std::mt19937 random(1);
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random() % most); };
  for (int trial = 0; trial < 2000; ++trial) {
    const BracketLayout layout{1,
                               up_to(1 << up_to(7)),
                               1,
                               1,
                               {2, {up_to(1 << up_to(7)), 8}, 1, 8},
                               {2, {2, 2}, up_to(32), 8},
                               up_to(16),
                               128,
                               up_to(2)};
    const std::array<int, 3> parts = {layout.blocks(spread_step), layout.blocks(multiply_step),
                                      layout.blocks(gather_step)};
    const auto schedule = BracketSchedule::make(layout, up_to(12), up_to(1 << up_to(11)));
    std::vector<std::array<int, 3>> done(schedule.planes);
    for (int block = 0; block < schedule.blocks(layout); ++block) {
      const auto [step, plane, part] = schedule.work_of(block, parts[0], parts[1], parts[2]);
      if (plane < 0 || plane >= schedule.planes) continue;
      ASSERT_EQ(part, done[plane][step]++) << trial;
      ASSERT_TRUE(step == spread_step || done[plane][step - 1] == parts[step - 1]) << trial;
    }
    for (const auto& counts : done) ASSERT_EQ(counts, parts) << trial;
  }
}

}  // namespace
}  // namespace larmor
