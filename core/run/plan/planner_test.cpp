#include "run/plan/planner.hpp"

#include <gtest/gtest.h>

#include "runtime/support/error.hpp"
#include "testing/rig.hpp"

namespace larmor {
namespace {

constexpr auto moments = static_cast<int>(Route::moments);
constexpr auto bracket = static_cast<int>(Route::bracket_transpose);

Machine gpus(int ranks, int per_node, double memory = 80e9) {
  Machine machine{.gpu = true, .memory = memory, .batch_bytes = memory / 28, .cuda_aware = true};
  machine.nodes.resize(ranks);
  for (int rank = 0; rank < ranks; ++rank) machine.nodes[rank] = rank / per_node;
  return machine;
}

Model large_model(const std::string& key = "COLLISION_MODEL=5") {
  return testing::make_model(
      {"N_RADIAL=128", "N_TOROIDAL=16", "N_THETA=16", "N_ENERGY=8", "N_XI=16", key});
}

GridRequest shape(int velocity, int toroidal) { return {ProcessGrid{velocity, toroidal}, {}}; }

TEST(Planner, KeepsTheBracketsTransposeOnANode) {
  const Plan plan = make_plan(large_model(), gpus(16, 4), shape(4, 4));
  EXPECT_EQ(plan.grid.placement, Placement::toroidal);
  EXPECT_GT(plan.sent.on_node[bracket], plan.sent.total_off_node());
  EXPECT_EQ(plan.sent.off_node[bracket], 0);
  EXPECT_EQ(plan.sent.on_node[moments], 0);
}

TEST(Planner, KeepsVelocitiesOnANodeWhenThereIsNoBracket) {
  const Plan plan = make_plan(large_model("NONLINEAR_FLAG=0"), gpus(16, 4), shape(4, 4));
  EXPECT_EQ(plan.grid.placement, Placement::velocity);
  EXPECT_GT(plan.sent.total_on_node(), 0);
  EXPECT_EQ(plan.sent.total_off_node(), 0);
}

TEST(Planner, NodesChangeWhereBytesGoButNotHowMany) {
  const Model model = large_model("COLLISION_MODEL=4");
  const Plan together = make_plan(model, gpus(6, 6), shape(3, 2));
  EXPECT_EQ(together.sent.total_off_node(), 0);
  EXPECT_EQ(make_plan(model, gpus(6, 1), shape(3, 2)).sent.off_node, together.sent.on_node);
  EXPECT_EQ(make_plan(model, gpus(6, 4), shape(3, 2)).sent.total(), together.sent.total());
}

TEST(Planner, ObeysARequestThatIsSlower) {
  const Model model = large_model();
  const Plan forced = make_plan(model, gpus(16, 4), {ProcessGrid{4, 4}, Placement::velocity});
  EXPECT_EQ(forced.grid.placement, Placement::velocity);
  EXPECT_GT(forced.seconds, make_plan(model, gpus(16, 4), shape(4, 4)).seconds);
  EXPECT_THROW(make_plan(model, gpus(16, 4), shape(4, 2)), InputError);
  EXPECT_THROW(make_plan(model, gpus(17, 4), shape(1, 17)), InputError);
}

TEST(Planner, NoOtherGridIsFaster) {
  const Model model = large_model("COLLISION_MODEL=4");
  for (const int ranks : {2, 7, 12, 16}) {
    const Plan best = make_plan(model, gpus(ranks, 4), {});
    EXPECT_EQ(best.grid.size(), ranks);
    for (int toroidal = 1; toroidal <= ranks; ++toroidal) {
      if (ranks % toroidal != 0) continue;
      EXPECT_LE(best.seconds,
                make_plan(model, gpus(ranks, 4), shape(ranks / toroidal, toroidal)).seconds);
    }
  }
}

// 27 pairs of velocities by 3 modes.
TEST(Planner, LeavesIdleOnlyTheRanksThatNoGridHasRoomFor) {
  const Model model = testing::make_model({});
  EXPECT_EQ(make_plan(model, gpus(23, 4), {}).grid.size(), 23);
  EXPECT_EQ(make_plan(model, gpus(29, 4), {}).grid.size(), 28);
  EXPECT_EQ(make_plan(model, gpus(500, 4), {}).grid.size(), 81);
}

TEST(Planner, FewestRanksIsTheFirstCountThatFits) {
  const Model model = large_model();
  constexpr double memory = 0.8e9;
  const int fewest = fewest_ranks(model, gpus(1, 1, memory)).value_or(0);
  ASSERT_GT(fewest, 1);
  for (int ranks = 1; ranks <= fewest; ++ranks) {
    EXPECT_EQ(make_plan(model, gpus(ranks, 4, memory), {}).fits, ranks == fewest);
  }
  EXPECT_FALSE(fewest_ranks(model, gpus(1, 1, 1e6)).has_value());
}

}  // namespace
}  // namespace larmor
