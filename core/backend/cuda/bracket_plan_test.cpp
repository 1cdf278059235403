#include "backend/cuda/bracket_plan.hpp"

#include <gtest/gtest.h>

#include <random>

#include "backend/gpu_bracket.hpp"
#include "runtime/support/error.hpp"

namespace larmor {
namespace {

constexpr GpuLimits h100{90, 227 * 1024, 132};

TEST(BracketPlan, PlansAreLongEnoughButNotWastefulAndFitABlock) {
  for (int size = 32; size <= 4000; size += 1 + size / 20) {
    const BracketShape shape{size, size / 4, 1, 1, 1};
    const BracketLayout layout = plan_bracket(shape, h100);
    EXPECT_GE(layout.x.length(), shape.min_x_length());
    EXPECT_GE(layout.y.length(), shape.min_y_length());
    EXPECT_LE(layout.x.length(), 1.25 * shape.min_x_length()) << size;
    EXPECT_LE(layout.y.length(), 1.25 * shape.min_y_length()) << size;
    EXPECT_LE(layout.threads, 1024);
    EXPECT_GE(layout.threads, layout.y.columns * layout.y.length() / layout.y.last_radix());
    EXPECT_EQ(layout.threads % layout.y.columns, 0);
  }
}

TEST(BracketPlan, ChoosesRadicesThatKeepTheThreadsBusy) {
  const BracketLayout long_lines = plan_bracket({480, 48, 1, 2, 1, Precision::float64, 5}, h100);
  EXPECT_EQ(long_lines.lines * long_lines.x.length() / long_lines.x.radices[0], long_lines.threads);
  EXPECT_EQ(long_lines.lines * 480 % (long_lines.updated_together() * long_lines.threads), 0);
  EXPECT_EQ(plan_bracket({96, 16, 1, 2, 1}, h100).x.passes, 2);
}

TEST(BracketPlan, AnyPlanMeetsWhatTheKernelAssumes) {
  std::mt19937 random(1);
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random() % most); };
  for (int trial = 0; trial < 300; ++trial) {
    const Precision precision = up_to(2) == 1 ? Precision::float32 : Precision::float64;
    const BracketShape shape{
        up_to(75 << up_to(4)), up_to(12 << up_to(4)), 1, 2, 1, precision, up_to(6)};
    const GpuLimits gpu{80, 1024 * std::array{64, 99, 163, 227}[up_to(4) - 1], 100};
    const BracketLayout layout = plan_bracket(shape, gpu);
    SCOPED_TRACE(trial);
    EXPECT_GE(layout.x.length(), shape.min_x_length());
    EXPECT_GE(layout.y.length(), shape.min_y_length());
    EXPECT_LE(layout.shared_bytes(), gpu.shared_bytes);
    EXPECT_GE(layout.threads, layout.y.columns * layout.y.length() / layout.y.last_radix());
    EXPECT_EQ(layout.threads % layout.y.columns, 0);
    EXPECT_EQ(layout.x.last_radix() % layout.planes_per_pair(), 0);
    EXPECT_EQ(layout.x.span(0) % layout.x.values_per_gap(), 0);
    EXPECT_EQ(layout.y.butterflies_per_gap, 1);
  }
}

TEST(BracketPlan, EvenTheSmallestGridsHaveTwoWholePasses) {
  for (const int size : {1, 2, 3}) {
    const BracketLayout layout = plan_bracket({size, size, 1, 1, 1}, h100);
    for (const SharedAxis& axis : {layout.x, layout.y}) {
      ASSERT_EQ(axis.passes, 2) << size;
      EXPECT_GE(axis.values_per_gap(), 2) << size;
    }
  }
}

TEST(BracketPlan, TakesTwoPassesAlongYAsFarAsTheRegistersAllow) {
  for (int n_toroidal = 2; n_toroidal <= 96; ++n_toroidal) {
    EXPECT_EQ(plan_bracket({512, n_toroidal, 1, 2, 1, Precision::float64, 3}, h100).y.passes, 2)
        << n_toroidal;
  }
}

TEST(BracketPlan, MakesRoomInTheCaches) {
  const auto plan = [](int n_radial, int n_toroidal) {
    return plan_bracket({n_radial, n_toroidal, 1, 2, 1}, h100);
  };
  EXPECT_EQ(plan(480, 48).x.butterflies_per_gap, 2);
  EXPECT_TRUE(spares_the_cache(plan(480, 48), h100));
  EXPECT_EQ(plan(512, 64).velocities, 2);
  EXPECT_EQ(plan(768, 128).velocities, 1);
  EXPECT_TRUE(plan(768, 128).stays_in_cache());
  EXPECT_FALSE(plan(1000, 190).stays_in_cache());
}

TEST(BracketPlan, RefusesNoOrdinaryGridOnAnyCard) {
  for (const int kibibytes : {64, 99}) {
    for (const Precision precision : {Precision::float32, Precision::float64}) {
      for (int n_toroidal = 1; n_toroidal <= 192; ++n_toroidal) {
        for (const int n_radial : {48, 256, 1200}) {
          EXPECT_EQ(
              gpu_bracket_refusal({n_radial, n_toroidal, 1, 1, 1, precision}, 1024 * kibibytes), "")
              << n_radial;
        }
      }
    }
  }
}

TEST(BracketPlan, RefusesATransformBeyondSharedMemory) {
  EXPECT_THROW(plan_bracket({8192, 8, 1, 1, 1}, h100), ResourceError);
}

// The figures of docs/planning.md.
TEST(BracketPlan, RefusalNamesTheLargestSizeThatFits) {
  struct Card {
    int kibibytes;
    Precision precision;
    int most;
  };
  for (const auto [kibibytes, precision, most] :
       {Card{64, Precision::float64, 1200}, Card{96, Precision::float64, 1792},
        Card{99, Precision::float64, 1867}, Card{163, Precision::float64, 3072},
        Card{227, Precision::float64, 4267}, Card{99, Precision::float32, 3733}}) {
    const auto refusal = [&, bytes = 1024 * kibibytes, stored = precision](int n_radial) {
      return gpu_bracket_refusal({n_radial, 64, 1, 1, 1, stored}, bytes);
    };
    for (int n_radial = most; n_radial > 0; n_radial -= 37) EXPECT_EQ(refusal(n_radial), "");
    for (const int n_radial : {most + 1, 20000}) {
      const std::string expected = "N_RADIAL=" + std::to_string(n_radial) +
                                   " is over the limit of " + std::to_string(most) + ' ';
      EXPECT_TRUE(refusal(n_radial).starts_with(expected)) << refusal(n_radial);
    }
  }
}

TEST(BracketPlan, RefusalBlamesTheToroidalModesIfTheRadialOnesFit) {
  const std::string refusal = gpu_bracket_refusal({512, 2000, 1, 1, 1}, 99 * 1024);
  EXPECT_TRUE(refusal.starts_with("N_TOROIDAL=2000 is over the limit of 960 ")) << refusal;
}

}  // namespace
}  // namespace larmor
