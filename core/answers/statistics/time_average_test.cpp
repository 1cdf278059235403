#include "answers/statistics/time_average.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "testing/synthetic_flux.hpp"

namespace larmor {
namespace {

const FluxRecipe steady{.saturation_time = 1e-9, .overshoot = 0};

TEST(TimeAverage, TheMeanIsTrapezoidalOnUnevenAndRepeatedTimes) {
  const std::vector<double> time = {1, 2, 2, 3, 7};
  const std::vector<double> value = {0, 2, 4, 4, 1};
  EXPECT_NEAR(time_average({time, value}).mean, (1 + 0 + 4 + 10) / 6.0, 1e-14);
}

TEST(TimeAverage, OneRowAndAConstantHaveFiniteAnswers) {
  const std::vector<double> time = {1, 2, 3};
  const std::vector<double> value = {5, 5, 5};
  for (const std::size_t rows : {1, 3}) {
    const TimeAverage average = time_average(Series{time, value}.first(rows));
    EXPECT_EQ(average.mean, 5);
    EXPECT_EQ(average.low, 5);
    EXPECT_EQ(average.high, 5);
    EXPECT_TRUE(std::isfinite(average.effective_samples));
  }
}

TEST(TimeAverage, TheErrorIsThatOfAnAutoregressiveSeries) {
  constexpr int trials = 200;
  constexpr int rows = 2000;
  double variance = 0;
  for (int seed = 0; seed < trials; ++seed) {
    const SyntheticFlux flux(steady, rows, seed);
    variance += std::pow(time_average(flux.all()).standard_error, 2) / trials;
  }
  const double exact = steady.scatter * std::sqrt(2 * steady.correlation_time / rows);
  EXPECT_NEAR(std::sqrt(variance), exact, 0.05 * exact);
}

TEST(TimeAverage, AnInwardFluxHasTheMirroredInterval) {
  SyntheticFlux flux(steady, 400, 1);
  const TimeAverage outward = time_average(flux.all());
  for (double& value : flux.value) value = -value;
  const TimeAverage inward = time_average(flux.all());
  EXPECT_GT(outward.high - outward.mean, 2 * (outward.mean - outward.low));
  EXPECT_DOUBLE_EQ(inward.low, -outward.high);
  EXPECT_DOUBLE_EQ(inward.high, -outward.low);
}

TEST(TimeAverage, ThinningTheLaterRowsChangesLittle) {
  const SyntheticFlux flux(steady, 4000, 1);
  std::vector<double> time;
  std::vector<double> value;
  for (std::size_t row = 0; row < flux.time.size(); row += row < 2001 ? 1 : 3) {
    time.push_back(flux.time[row]);
    value.push_back(flux.value[row]);
  }
  const TimeAverage all = time_average(flux.all());
  const TimeAverage thinned = time_average({time, value});
  EXPECT_NEAR(thinned.mean, all.mean, 0.1 * all.standard_error);
  EXPECT_NEAR(thinned.standard_error, all.standard_error, 0.1 * all.standard_error);
}

}  // namespace
}  // namespace larmor
