#include "run/plan/least_work.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "testing/rig.hpp"

namespace larmor {
namespace {

double copy_of(const Model& model) { return 16.0 * model.n_points() * model.velocity.size(); }

TEST(LeastWork, CountsTheCopiesThatEachPhaseMustMove) {
  const Model model = testing::make_model({"N_FIELD=2", "COLLISION_MODEL=5", "NONLINEAR_FLAG=1"});
  const std::vector<PhaseWork> work = least_work(model);
  ASSERT_EQ(work.size(), 4);
  const double copy = copy_of(model);
  EXPECT_EQ(work[0].per_substep.bytes, 4 * 1.25 * copy);
  // With its error estimate, RK4 reads 0, 1, 2 and 2 other registers, and writes 1, 1, 3 and 1.
  EXPECT_EQ(work[1].per_substep.bytes, (4 * 1.25 + 5 + 6) * copy);
  EXPECT_EQ(work[2].per_substep.bytes + work[2].per_step.bytes, 5 * 1.25 * copy);
  EXPECT_EQ(work[3].per_step.bytes, 2.25 * copy);
}

TEST(LeastWork, CountsTheBracketsTransforms) {
  const Model model = testing::make_model({"N_RADIAL=16", "N_TOROIDAL=6", "NONLINEAR_FLAG=1"});
  // Planes of 24 × 16: 11 rows each of h and χ and 6 back, then two transforms and a half a column.
  const double plane = 28 * 5 * 24 * std::log2(24) + 2.5 * 24 * 5 * 16 * 4;
  EXPECT_DOUBLE_EQ(least_work(model)[1].per_substep.operations,
                   4 * plane * model.n_theta() * model.velocity.size());
}

TEST(LeastWork, TheLinearTermsTakeTheUpdateWhereThereIsNoBracket) {
  const Model model = testing::make_model({"N_FIELD=3", "NONLINEAR_FLAG=0"});
  const std::vector<PhaseWork> work = least_work(model);
  ASSERT_EQ(work.size(), 3);
  EXPECT_EQ(work[0].per_substep.bytes, (4 * 1.5 + 11) * copy_of(model));
}

}  // namespace
}  // namespace larmor
