#include "solvers/stepping/stride.hpp"

#include <gtest/gtest.h>

#include <random>

#include "testing/rig.hpp"

namespace larmor {
namespace {

TEST(Stride, GivesEachTermItsTurnsAtTheMiddlesOfEqualIntervals) {
  for (int steps = 1; steps <= 10; ++steps) {
    for (int slow_turns = 0; slow_turns <= 10; ++slow_turns) {
      double time = 0;
      int slow = 0;
      int collisions = 0;
      for (const Stride::Turn& turn : Stride{steps, slow_turns}.turns(steps % 3)) {
        time += turn.wait;
        if (turn.term == Stride::Term::collisions) {
          EXPECT_NEAR(time, collisions++ + 0.5, 1e-12);
        } else if (turn.term == Stride::Term::slow) {
          EXPECT_NEAR(time, (slow++ + 0.5) * steps / slow_turns, 1e-12);
        }
      }
      EXPECT_NEAR(time, steps, 1e-12);
      EXPECT_EQ(slow, slow_turns);
      EXPECT_EQ(collisions, steps);
    }
  }
}

TEST(Stride, AlternatesTheOrderOfTermsThatAreDueAtOnce) {
  const Stride single{1, 1};
  EXPECT_EQ(single.turns(6)[0].term, Stride::Term::slow);
  EXPECT_EQ(single.turns(7)[0].term, Stride::Term::collisions);
}

// Moves that did not cancel would make the error of first order.
TEST(Stride, MovesCollisionsToTheNearestEndsOfEqualStepsAndAsFarBackAsForwards) {
  for (int steps = 1; steps < 10; ++steps) {
    for (int equal_steps = steps + 1; equal_steps <= 10; ++equal_steps) {
      const double length = static_cast<double>(steps) / equal_steps;
      double moved = 0;
      for (const int first_step : {0, steps}) {
        double time = 0;
        int collisions = 0;
        for (const Stride::Turn& turn : Stride{steps, 0, equal_steps}.turns(first_step)) {
          time += turn.wait;
          EXPECT_NEAR(time / length, std::round(time / length), 1e-12);
          if (turn.term != Stride::Term::collisions) continue;
          const double move = time - (collisions++ + 0.5);
          EXPECT_LE(std::abs(move), length / 2 + 1e-12);
          moved += move;
        }
        EXPECT_NEAR(time, steps, 1e-12);
        EXPECT_EQ(collisions, steps);
      }
      EXPECT_NEAR(moved, 0, 1e-12);
    }
  }
}

StableSteps limits_of(double fast, double slow) {
  StableSteps limits(testing::make_model({}), 1);
  limits.flow_rate = 1;
  limits.move = 1;
  limits.fast = fast;
  limits.slow = slow;
  limits.whole = 1 / (1 / fast + 1 / slow);
  limits.whole_in_five_stages = 1.36 * limits.whole;
  return limits;
}

// A fixed step would have to keep to `whole`.
TEST(Stride, KeepsToItsLimitsAndCostsLittleMoreThanAFixedStepAtWorst) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> exponent(-4, 1);
  for (int trial = 0; trial < 500; ++trial) {
    const double fast = std::exp(exponent(random));
    const StableSteps limits = limits_of(fast, std::exp(exponent(random)));
    const int most_steps = 1 + trial % 20;
    const Stride stride = cheapest_stride(limits, 1, most_steps);
    ASSERT_LE(stride.steps, most_steps);
    if (stride.slow_turns > 0) {
      EXPECT_LE(stride.steps, stride.slow_turns * limits.slow);
    }
    // Each of the waits rounds its number of steps up.
    EXPECT_LE(stride.cost(limits, 1) / stride.steps,
              1 / limits.whole + 1 + 1.2 / std::min(most_steps, 10));
  }
}

TEST(Stride, SplitsOnlyWhereTheFlowIsTheSlower) {
  EXPECT_GT(cheapest_stride(limits_of(0.2, 0.7), 1, 20).slow_turns, 0);
  EXPECT_EQ(cheapest_stride(limits_of(0.2, 0.02), 1, 20).slow_turns, 0);
}

TEST(Stride, CoversATimeInWholeStepsThatKeepToTheirLimits) {
  const StableSteps limits = limits_of(0.2, 0.3);
  for (int i = 1; i < 400; ++i) {
    double time = 0.0071 * i;
    const WholeSteps planned(time, limits);
    double cost = 0;
    for (int left = planned.count; left > 0; --left) {
      const WholeSteps steps(time, limits);
      const bool is_long = steps.of_five_stages > 0;
      EXPECT_LE(steps.first_length, is_long ? limits.whole_in_five_stages : limits.whole);
      time -= steps.first_length;
      cost += is_long ? 1.25 : 1;
    }
    EXPECT_NEAR(time, 0, 1e-12);
    EXPECT_EQ(cost, planned.cost());
  }
}

TEST(Stride, MovesCollisionsNoFurtherThanIsAccurate) {
  StableSteps limits = limits_of(1e3, 0.57);
  ASSERT_GT(cheapest_stride(limits, 1, 10).equal_steps, 0);
  limits.move = 0.25;
  EXPECT_EQ(cheapest_stride(limits, 1, 10).equal_steps, 0);
}

// Each step could otherwise round 1.1 whole steps up to 2, or 2.1 to 3.
TEST(Stride, WastesLittleOnRoundingWhateverTheRatioOfItsSteps) {
  for (int i = 100; i < 2000; ++i) {
    StableSteps limits = limits_of(1, 1e-6);
    limits.whole_in_five_stages = 100.0 / i;
    limits.whole = limits.whole_in_five_stages / 1.36;
    const Stride stride = cheapest_stride(limits, 1, 10);
    const double ideal = 1.25 / limits.whole_in_five_stages;
    EXPECT_LT(stride.cost(limits, 1) / stride.steps, 1.12 * ideal) << i;
  }
}

}  // namespace
}  // namespace larmor
