// A program of its own, which tests/parallel/test_terms.py starts on six ranks.

#include <gtest/gtest.h>

#include "equation/right_hand_side.hpp"
#include "runtime/parallel/world.hpp"
#include "testing/rig.hpp"

namespace larmor::testing {
namespace {

// A rank's block of a whole distribution.
Numbers part_of(const Rig& whole, const Numbers& values, const Block& block) {
  Numbers part;
  for (int v = block.slices.first; v < block.slices.end(); ++v) {
    whole.model.for_each_point([&](int /*t*/, int n, int /*p*/, int point) {
      if (block.toroidal.contains(n)) part.push_back(values[whole.at(v, point)]);
    });
  }
  return part;
}

Numbers slope_of(const PhaseSpace& space, const TermChoice& terms, const Numbers& h) {
  FieldSolver solver(space);
  const Buffer<Complex> state = to_device(h);
  const Buffer<Complex> slope = to_device(Numbers(h.size(), NAN));
  RightHandSide(space, solver, terms).apply(state.data(), slope.data());
  return to_host(slope);
}

TEST(EquationOnRanks, EqualsThatOnOne) {
  const World world;
  ASSERT_EQ(world.ranks().size(), 6);
  for (const char* collisions : {"COLLISION_MODEL=4", "COLLISION_MODEL=2", "COLLISION_MODEL=6"}) {
    const Rig whole(
        {collisions, "N_THETA=3", "N_RADIAL=5", "N_ENERGY=2", "N_XI=10", "GAMMA_E=0.3"});
    const Numbers h = whole.random(whole.model.velocity.size(), 1);
    for (const unsigned species : {0b111, 0b101, 0b010}) {
      TermChoice terms = TermChoice::all();
      if (species != 0b111) terms.species = species;
      const Numbers expected = slope_of(whole.space, terms, h);
      for (const ProcessGrid grid : {ProcessGrid{6, 1}, ProcessGrid{2, 3}, ProcessGrid{3, 2}}) {
        Team team(world.ranks(), grid, false);
        const PhaseSpace space(whole.model, test_device(), team);
        const Numbers actual = slope_of(space, terms, part_of(whole, h, space.block));
        const Numbers wanted = part_of(whole, expected, space.block);
        double sums[2] = {};
        for (std::size_t i = 0; i < wanted.size(); ++i) {
          sums[0] += std::norm(actual[i] - wanted[i]);
          sums[1] += std::norm(wanted[i]);
        }
        team.all.sum(sums);
        EXPECT_LT(std::sqrt(sums[0] / sums[1]), 1e-12)
            << collisions << ", species " << species << ", " << grid.velocity << " velocity ranks";
      }
    }
  }
}

}  // namespace
}  // namespace larmor::testing
