#include "problem/grids/stencil.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace larmor {
namespace {

// Of the derivative of exp(x) at zero, for a wind of this sign.
double error_of(const UpwindStencil& stencil, double wind, double spacing) {
  double sum = 0;
  for (int i = 0; i < UpwindStencil::width; ++i) {
    sum += (stencil.derivative[i] + wind * stencil.filter[i]) *
           std::exp((i - UpwindStencil::reach) * spacing);
  }
  return std::abs(sum / spacing - 1);
}

TEST(UpwindStencil, ConvergesAtItsOrder) {
  for (int half_order = 1; half_order <= 4; ++half_order) {
    const UpwindStencil stencil(half_order);
    for (const double wind : {-1.0, 0.0, 1.0}) {
      const double order = std::log2(error_of(stencil, wind, 0.2) / error_of(stencil, wind, 0.1));
      EXPECT_NEAR(order, 2 * half_order - std::abs(wind), 0.1) << half_order << " " << wind;
    }
  }
}

TEST(UpwindStencil, ReachesOnePointLessDownwind) {
  const UpwindStencil stencil(3);
  EXPECT_NEAR(
      stencil.derivative[UpwindStencil::reach + 3] + stencil.filter[UpwindStencil::reach + 3], 0,
      1e-16);
  EXPECT_NEAR(
      stencil.derivative[UpwindStencil::reach - 3] + stencil.filter[UpwindStencil::reach - 3],
      -1.0 / 30, 1e-16);
}

TEST(UpwindStencil, DampsEveryWaveButTheConstant) {
  for (int half_order = 1; half_order <= 4; ++half_order) {
    EXPECT_EQ(UpwindStencil(half_order).damping(0), 0);
    for (int i = 1; i <= 15; ++i) EXPECT_GT(UpwindStencil(half_order).damping(0.2 * i), 0);
  }
}

}  // namespace
}  // namespace larmor
