#include "answers/statistics/steady_state.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "testing/recorded_flux.hpp"
#include "testing/stopping_row.hpp"
#include "testing/synthetic_flux.hpp"

namespace larmor {
namespace {

using Verdict = SteadyState::Verdict;

struct Case {
  const char* name;
  FluxRecipe recipe;
  std::size_t rows;
};

const Case kinds_of_flux[] = {
    {"NearlyIndependent", {.correlation_time = 0.5}, 500},
    {"ShortMemory", {.correlation_time = 3}, 500},
    {"FewCorrelationTimes", {}, 600},
    {"ManyCorrelationTimes", {}, 3000},
    {"LongMemory", {.correlation_time = 50}, 4000},
    {"Skewed", {.skewed = true, .scatter = 0.5}, 1000},
    {"Bursty", {.correlation_time = 5, .skewed = true, .scatter = 1}, 1500},
    {"Oscillating", {.correlation_time = 40, .period = 25}, 1000},
    {"SkewedAndOscillating",
     {.correlation_time = 20, .period = 60, .skewed = true, .scatter = 0.5},
     1000},
    {"CreepingUp", {.overshoot = -0.7}, 1000},
    {"LateSaturation", {.saturation_time = 200}, 2000},
};

struct Tally {
  double trials = 0;
  double covered = 0;
  double bias = 0;

  void add(const TimeAverage& average) {
    ++trials;
    covered += average.low <= 1 && 1 <= average.high ? 1 : 0;
    bias += average.mean - 1;
  }
};

class Coverage : public ::testing::TestWithParam<Case> {};

TEST_P(Coverage, The95PercentIntervalCoversTheTruthIn90To99PercentOfTrials) {
  constexpr int trials = 1000;
  Tally tally;
  for (int seed = 0; seed < trials; ++seed) {
    const SyntheticFlux flux(GetParam().recipe, GetParam().rows, 10'000 + seed);
    const SteadyState state = find_steady_state(flux.all());
    if (state.verdict == Verdict::steady) tally.add(state.average);
  }
  RecordProperty("estimated", std::to_string(tally.trials / trials));
  RecordProperty("coverage", std::to_string(tally.covered / tally.trials));
  EXPECT_GE(tally.trials, 0.9 * trials);
  EXPECT_GE(tally.covered / tally.trials, 0.90);
  EXPECT_LE(tally.covered / tally.trials, 0.99);
}

TEST_P(Coverage, AnEarlyStopKeepsItsPromise) {
  constexpr int trials = 300;
  constexpr double tolerance = 0.15;
  Tally tally;
  double within_twice = 0;
  for (int seed = 0; seed < trials; ++seed) {
    const SyntheticFlux flux(GetParam().recipe, 12'000, 20'000 + seed);
    const std::size_t rows = stopping_row(flux.all(), tolerance);
    ASSERT_GT(rows, 2 * GetParam().recipe.saturation_time) << "seed " << seed;
    const TimeAverage average = find_steady_state(flux.all().first(rows)).average;
    EXPECT_LE(average.standard_error, tolerance * average.mean);
    tally.add(average);
    within_twice += std::abs(average.mean - 1) <= 2 * tolerance ? 1 : 0;
  }
  RecordProperty("coverage", std::to_string(tally.covered / trials));
  RecordProperty("within_twice", std::to_string(within_twice / trials));
  RecordProperty("bias", std::to_string(tally.bias / trials));
  EXPECT_GE(tally.covered, 0.9 * trials);
  EXPECT_GE(within_twice, 0.9 * trials);
  EXPECT_LE(std::abs(tally.bias / trials), tolerance / 2);
}

INSTANTIATE_TEST_SUITE_P(SteadyState, Coverage, ::testing::ValuesIn(kinds_of_flux),
                         [](const auto& each) { return each.param.name; });

SyntheticFlux sampled(const std::function<double(double)>& flux, std::size_t rows) {
  SyntheticFlux series({}, rows, 0);
  for (std::size_t row = 0; row < rows; ++row) series.value[row] = flux(series.time[row]);
  return series;
}

TEST(SteadyState, WhatIsNotTurbulenceHasNoEstimateAndNeverStopsARun) {
  const std::pair<std::function<double(double)>, Verdict> others[] = {
      {[](double) { return 0; }, Verdict::constant},
      {[](double t) { return std::exp(0.2 * t); }, Verdict::growing},
      {[](double t) { return std::exp(0.001 * t); }, Verdict::unsettled},
      {[](double t) { return std::exp(-0.1 * t) * (2 + std::cos(t)); }, Verdict::decaying},
  };
  for (const auto& [flux, verdict] : others) {
    const SyntheticFlux series = sampled(flux, 500);
    EXPECT_EQ(find_steady_state(series.all()).verdict, verdict);
    EXPECT_FALSE(find_steady_state(series.all()).is_saturated());
    EXPECT_EQ(stopping_row(series.all(), 0.5), 0U);
  }
}

TEST(SteadyState, TurbulenceThatSetsInLateHasNoEstimateButIsSaturated) {
  const SyntheticFlux series({.saturation_time = 220}, 500, 1);
  const SteadyState state = find_steady_state(series.all());
  EXPECT_EQ(state.verdict, Verdict::unsettled);
  EXPECT_TRUE(state.is_saturated());
}

TEST(SteadyState, SlowGrowthUnderABeatNeverStopsARun) {
  for (const double rate : {0.005, 0.01, 0.03}) {
    const auto beat = [=](double t) { return std::exp(rate * t) * (1 + 0.9 * std::cos(t / 2)); };
    EXPECT_EQ(stopping_row(sampled(beat, 2000).all(), 0.3), 0U) << rate;
  }
}

// Every window too, since one that starts late sees only what lingers.
void expect_never_an_answer(const Series& series) {
  EXPECT_EQ(stopping_row(series, 0.9), 0U);
  for (std::size_t rows = 1; rows <= series.rows(); rows += 1 + rows / 50) {
    EXPECT_NE(find_steady_state(series.first(rows)).verdict, Verdict::steady) << rows;
    for (std::size_t first = 0; first < rows; first += 1 + rows / 4) {
      EXPECT_NE(steady_state_from(series.first(rows), first).verdict, Verdict::steady)
          << first << " to " << rows;
    }
  }
}

TEST(SteadyState, ARealPlasmaThatWasMadeStableHasNoEstimate) {
  const std::vector<RecordedFlux> runs = recorded_fluxes("made_stable");
  ASSERT_EQ(runs.size(), 3U);
  for (const RecordedFlux& run : runs) {
    expect_never_an_answer(run.all());
    EXPECT_EQ(find_steady_state(run.all()).verdict, Verdict::decaying);
  }
}

TEST(SteadyState, WhatLingersInAStablePlasmaHasNoEstimate) {
  const std::function<double(double)> remnants[] = {
      [](double t) { return 1e-3 * (2 + std::cos(t)); },
      [](double t) { return 0.5 * (0.2 + std::cos(t)); },
      [](double t) { return (1 + 0.5 * std::cos(t)) * 100 / (100 + t * t); },
  };
  for (const auto& remnant : remnants) {
    const auto flux = [&](double t) { return 10 * std::exp(-t / 10) + remnant(t); };
    expect_never_an_answer(sampled(flux, 2000).all());
  }
}

TEST(SteadyState, ASlowDriftHasNoEstimate) {
  SyntheticFlux flux({.correlation_time = 1}, 2000, 1);
  for (std::size_t row = 0; row < 2000; ++row) flux.value[row] *= 1 + flux.time[row] / 4000;
  EXPECT_EQ(steady_state_from(flux.all(), 200).verdict, Verdict::drifting);
}

TEST(SteadyState, TheAdjustmentToAChangedPlasmaIsDropped) {
  constexpr int trials = 200;
  constexpr double change = 900;
  for (const double before : {0.2, 0.9, 1.5, 5.0, 50.0}) {
    Tally tally;
    for (int seed = 0; seed < trials; ++seed) {
      SyntheticFlux flux({.saturation_time = 1e-9, .overshoot = 0}, 1500, seed);
      for (std::size_t row = 0; row < flux.time.size(); ++row) {
        flux.value[row] *= 1 + (before - 1) * std::exp(-flux.time[row] / 20);
        flux.time[row] += change;
      }
      const SteadyState state = find_steady_state(flux.all());
      EXPECT_GT(flux.time[state.first_row], change + 15) << before << ", seed " << seed;
      if (state.verdict == Verdict::steady) tally.add(state.average);
    }
    EXPECT_GE(tally.trials, 0.9 * trials) << before;
    EXPECT_GE(tally.covered, 0.9 * tally.trials) << before;
    EXPECT_LE(std::abs(tally.bias / tally.trials), 0.01) << before;
  }
}

TEST(SteadyState, ARunThatEndsInItsFirstBurstHasNoEstimate) {
  for (int seed = 0; seed < 20; ++seed) {
    const SyntheticFlux flux({.saturation_time = 200}, 450, seed);
    for (std::size_t rows = 1; rows <= 450; rows += 7) {
      EXPECT_NE(find_steady_state(flux.all().first(rows)).verdict, Verdict::steady) << rows;
    }
  }
}

// About one series in a hundred stays above its mean by chance, and so looks like a slow transient.
TEST(SteadyState, ALaterBurstIsPartOfTheSteadyState) {
  constexpr int trials = 500;
  int kept = 0;
  for (int seed = 0; seed < trials; ++seed) {
    SyntheticFlux flux({.correlation_time = 3, .saturation_time = 20}, 1000, seed);
    for (std::size_t row = 380; row < 420; ++row) flux.value[row] += 3;
    const SteadyState state = find_steady_state(flux.all());
    EXPECT_EQ(state.verdict, Verdict::steady) << seed;
    kept += state.first_row < 380 ? 1 : 0;
  }
  EXPECT_GE(kept, 0.97 * trials);
}

TEST(SteadyState, ARunIsNotStoppedBeforeThreeTimesWhatItDrops) {
  for (int seed = 0; seed < 20; ++seed) {
    const SyntheticFlux flux({.correlation_time = 1, .saturation_time = 200}, 5000, seed);
    const std::size_t rows = stopping_row(flux.all(), 0.5);
    ASSERT_GT(rows, 0U) << seed;
    EXPECT_GE(rows, 3 * find_steady_state(flux.all().first(rows)).first_row) << seed;
  }
}

TEST(SteadyState, ASmallerToleranceRunsLonger) {
  const SyntheticFlux flux({}, 10'000, 3);
  EXPECT_GT(stopping_row(flux.all(), 0.02), 3 * stopping_row(flux.all(), 0.1));
}

}  // namespace
}  // namespace larmor
