#include "equation/state/decomposition.hpp"

#include <gtest/gtest.h>

#include <random>

#include "testing/rig.hpp"

namespace larmor {
namespace {

// visit(model, decomposition) for seeded random sizes and grids, up to the largest grid.
template <class Visitor>
void for_random_grids(Visitor visit) {
  std::mt19937 generator(4);
  const auto between = [&](int low, int high) {
    return std::uniform_int_distribution(low, high)(generator);
  };
  for (int trial = 0; trial < 20; ++trial) {
    const std::vector<std::string> keys = {"BOX_SIZE=1",
                                           "N_ENERGY=" + std::to_string(between(2, 4)),
                                           "N_XI=" + std::to_string(2 * between(1, 4)),
                                           "N_THETA=" + std::to_string(between(4, 13)),
                                           "N_RADIAL=" + std::to_string(between(4, 17)),
                                           "N_TOROIDAL=" + std::to_string(between(2, 7))};
    const Model model = testing::make_model(keys);
    const ProcessGrid largest = Decomposition::largest_grid(model);
    for (const ProcessGrid grid :
         {largest, ProcessGrid{between(1, largest.velocity), between(1, largest.toroidal)},
          ProcessGrid{between(1, 6), 1}}) {
      SCOPED_TRACE(::testing::PrintToString(keys) + " on " + std::to_string(grid.velocity) + "x" +
                   std::to_string(grid.toroidal));
      visit(model, Decomposition(model, grid));
    }
  }
}

TEST(Decomposition, EachDivisionTilesTheStateExactly) {
  for_random_grids([](const Model& model, const Decomposition& decomposition) {
    const Block whole = Decomposition(model, {}).state({});
    ASSERT_EQ(whole.size(), Offset{1} * model.n_points() * model.velocity.size());
    const ProcessGrid& grid = decomposition.grid;
    for (const auto division :
         {&Decomposition::state, &Decomposition::bracket, &Decomposition::collisions}) {
      std::vector<Block> blocks;
      Offset covered = 0;
      for (int rank = 0; rank < grid.size(); ++rank) {
        const Block block = (decomposition.*division)(grid.position_of(rank));
        ASSERT_EQ((block & whole).size(), block.size());
        for (const Block& other : blocks) ASSERT_EQ((block & other).size(), 0);
        blocks.push_back(block);
        covered += block.size();
      }
      ASSERT_EQ(covered, whole.size());
    }
  });
}

// The memory plan looks only at the last rank.
TEST(Decomposition, NoRankIsEmptyAndTheLastHoldsTheMost) {
  for_random_grids([](const Model& /*model*/, const Decomposition& decomposition) {
    const ProcessGrid& grid = decomposition.grid;
    const GridPosition last = grid.position_of(grid.size() - 1);
    for (int rank = 0; rank < grid.size(); ++rank) {
      const GridPosition at = grid.position_of(rank);
      ASSERT_GT(decomposition.state(at).size(), 0);
      ASSERT_LE(decomposition.state(at).size(), decomposition.state(last).size());
      ASSERT_LE(decomposition.bracket(at).size(), decomposition.bracket(last).size());
      ASSERT_LE(decomposition.collisions(at).size(), decomposition.collisions(last).size());
    }
  });
}

TEST(Decomposition, ASpeciesIsSummedByTheRanksThatHoldIt) {
  for_random_grids([](const Model& model, const Decomposition& decomposition) {
    constexpr int points = 101;
    const std::vector<SharedSum> sums = decomposition.moment_sums(points, 0, true);
    ASSERT_EQ(static_cast<int>(sums.size()), model.plasma.n_species());
    const int per_species = model.velocity.per_species();
    for (int s = 0; s < model.plasma.n_species(); ++s) {
      int next = 0;
      for (int rank = 0; rank < decomposition.grid.velocity; ++rank) {
        const Interval held =
            decomposition.state({rank, 0}).slices & Interval{s * per_species, per_species};
        ASSERT_EQ(sums[s].members.contains(rank), held.count > 0);
        const Interval share = sums[s].share_of(rank);
        if (share.count == 0) continue;
        ASSERT_GT(held.count, 0);
        ASSERT_EQ(share.first, next);
        next = share.end();
      }
      ASSERT_EQ(next, points);
    }
  });
}

TEST(ProcessGrid, PlacementMakesOneCommunicatorConsecutive) {
  const ProcessGrid by_velocity{3, 5, Placement::velocity};
  const ProcessGrid by_mode{3, 5, Placement::toroidal};
  EXPECT_EQ(by_velocity.rank_at({2, 1}), by_velocity.rank_at({1, 1}) + 1);
  EXPECT_EQ(by_mode.rank_at({1, 2}), by_mode.rank_at({1, 1}) + 1);
  for (const ProcessGrid& grid : {by_velocity, by_mode}) {
    for (int rank = 0; rank < 15; ++rank) EXPECT_EQ(grid.rank_at(grid.position_of(rank)), rank);
  }
}

// 27 pairs of velocities.
TEST(Decomposition, CollisionWindowsTileABlockAndLeaveRoomForScratch) {
  for (const char* thetas : {"N_THETA=4", "N_THETA=5", "N_THETA=9", "N_THETA=22"}) {
    const Model model = testing::make_model({thetas, "THETA_PLOT=1"});
    for (int ranks = 2; ranks <= 27; ++ranks) {
      const Decomposition decomposition(model, {ranks, 2});
      int columns = 0;
      for (int rank = 0; rank < ranks; ++rank) {
        const Block block = decomposition.collisions({rank, 1});
        const int count = decomposition.n_collision_windows(1);
        ASSERT_GT(count, 1);
        Offset total = 0;
        for (int i = 0; i < count; ++i) {
          const Block window = decomposition.collision_window({rank, 1}, i);
          EXPECT_LE(2 * window.size(), block.size());
          total += (window & block).size();
        }
        EXPECT_EQ(total, block.size());
        columns += block.theta.count * block.radial.count;
        EXPECT_EQ(decomposition.collision_columns({0, rank + 1}), columns);
      }
    }
  }
}

TEST(Interval, HoldersInvertShares) {
  for (int count = 1; count <= 20; ++count) {
    const Interval whole{3, count};
    for (int parts = 1; parts <= 25; ++parts) {
      for (int i = whole.first; i < whole.end(); ++i) {
        const Interval holders = whole.holders(parts, {i, 1});
        EXPECT_EQ(holders.count, 1);
        EXPECT_TRUE(whole.share(parts, holders.first).contains(i));
      }
    }
  }
}

}  // namespace
}  // namespace larmor
