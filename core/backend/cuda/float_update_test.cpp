#include "backend/cuda/float_update.hpp"

#include <gtest/gtest.h>

#include <random>

namespace larmor {
namespace {

TEST(FloatUpdate, WeightsAreFloatsWithTheSameTotal) {
  std::mt19937_64 generator(1);
  std::uniform_real_distribution<double> weight(-0.5, 0.5);
  for (int trial = 0; trial < 100; ++trial) {
    const double first = weight(generator);
    const double second = weight(generator);
    const double total = trial % 2;  // of a solution's weights, or of an error's
    StageUpdate exact{};
    exact.combinations[1] = {0.1, {first, second, total - first - second}};
    const StageUpdate::Combination rounded = with_float_weights(exact).combinations[1];

    double sum = 0;
    for (int s = 0; s < StageUpdate::capacity; ++s) {
      EXPECT_NEAR(rounded.of_source[s], exact.combinations[1].of_source[s], 0x1p-23);
      sum += static_cast<float>(rounded.of_source[s]);
    }
    EXPECT_EQ(sum, total);
    EXPECT_EQ(rounded.of_slope, 0.1);
  }
}

TEST(FloatUpdate, MeasuresValuesWhoseSquaresFloatsCannotHold) {
  for (const float scale : {1e-30F, 1e30F}) {
    ComplexOf<float> value{3 * scale, 4 * scale};
    const StatePointer state(&value, Precision::float32);
    const StageUpdate update{1, 1, true, {state}, {state}, {{1, {1}}, {1, {}}}};
    const auto norms = update.apply(InFloats<OneLaneOf<float>>{}, 0, value);
    EXPECT_FLOAT_EQ(value.re, 6 * scale);
    EXPECT_FLOAT_EQ(norms.re, 5 * scale);
    EXPECT_FLOAT_EQ(norms.im, 10 * scale);
  }
}

}  // namespace
}  // namespace larmor
