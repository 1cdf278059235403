// The error bars on real turbulence, in runs that the rule was not tuned on. docs/answers.md gives
// the figures that these tests record.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "testing/recorded_flux.hpp"
#include "testing/stopping_row.hpp"

namespace larmor {
namespace {

// Runs of one deck. Their average has stopped changing by `settled_row`.
struct Ensemble {
  Ensemble(const char* name, std::size_t settled)
      : runs(recorded_fluxes(name)), settled_row(settled) {
    std::vector<double> steady;
    for (const RecordedFlux& run : runs) {
      const Series kept = run.all().from(settled_row);
      steady.insert(steady.end(), kept.value.begin(), kept.value.end());
    }
    long_run_mean = mean_of(steady);
  }

  std::vector<RecordedFlux> runs;
  std::size_t settled_row;
  double long_run_mean = 0;
};

// Each run goes on with the steady parts of others, so these are longer but not independent.
Ensemble lengthened(const Ensemble& ensemble, std::size_t rows) {
  Ensemble longer = ensemble;
  for (std::size_t i = 0; i < longer.runs.size(); ++i) {
    for (std::size_t join = 1; longer.runs[i].value.size() < rows; ++join) {
      const RecordedFlux& other = ensemble.runs[(i + join * join) % ensemble.runs.size()];
      for (const double flux : other.all().from(ensemble.settled_row).value) {
        longer.runs[i].add(flux);
      }
    }
  }
  return longer;
}

class Score {
 public:
  explicit Score(const Ensemble& ensemble) : truth_(ensemble.long_run_mean) {}

  void add(const Series& series, const SteadyState& state) {
    ++runs_;
    if (state.verdict != SteadyState::Verdict::steady) return;
    const TimeAverage& average = state.average;
    covered_ += average.low <= truth_ && truth_ <= average.high ? 1 : 0;
    standard_errors_.push_back(average.standard_error / truth_);
    squared_errors_.push_back(std::pow(average.mean / truth_ - 1, 2));
    below_.push_back(1 - average.low / average.mean);
    above_.push_back(average.high / average.mean - 1);
    ends_.push_back(series.time.back());
  }
  void add_unfinished() { ++runs_; }

  double error() const { return std::sqrt(mean_of(squared_errors_)); }
  double width() const { return median_of(below_) + median_of(above_); }

  // `fewest` is the share of the runs that must have an estimate.
  void expect_honest(const std::string& name, double fewest) const {
    const auto estimated = static_cast<double>(ends_.size());
    ASSERT_GE(estimated, fewest * runs_) << name;
    EXPECT_GE(covered_, 0.9 * estimated) << name;
    EXPECT_GE(median_of(standard_errors_), 0.75 * error()) << name;
    ::testing::Test::RecordProperty(
        name,
        fmt::format("{} runs, {} estimated, {} covered, -{:.2f} +{:.2f}, error {:.3f}, t = {}, "
                    "standard error {:.3f}",
                    runs_, estimated, covered_, median_of(below_), median_of(above_), error(),
                    median_of(ends_), median_of(standard_errors_)));
  }

 private:
  double truth_;
  double runs_ = 0;
  double covered_ = 0;
  std::vector<double> standard_errors_, squared_errors_, below_, above_, ends_;
};

// `widest` bounds the usual interval over the mean, since an endless one would always cover.
void expect_honest_at(const Ensemble& ensemble, std::size_t rows, double fewest, double widest) {
  Score found(ensemble);
  Score windowed(ensemble);
  for (const RecordedFlux& run : ensemble.runs) {
    if (run.value.size() < rows) continue;
    const Series series = run.all().first(rows);
    found.add(series, find_steady_state(series));
    windowed.add(series, steady_state_from(series, ensemble.settled_row));
  }
  found.expect_honest(fmt::format("rows_{}", rows), fewest);
  windowed.expect_honest(fmt::format("window_{}", rows), 0.75 * fewest);
  EXPECT_LE(std::max(found.width(), windowed.width()), widest) << rows;
}

void expect_honest_stop(const Ensemble& ensemble, double tolerance, double fewest) {
  Score score(ensemble);
  for (const RecordedFlux& run : ensemble.runs) {
    const Series series = run.all().first(stopping_row(run.all(), tolerance));
    if (series.rows() == 0) {
      score.add_unfinished();
    } else {
      score.add(series, find_steady_state(series));
    }
  }
  score.expect_honest(fmt::format("tolerance_{}", tolerance), fewest);
  EXPECT_LE(score.error(), tolerance);
  EXPECT_LE(score.width(), 4 * tolerance);
}

TEST(Calibration, BurstyTurbulence) {
  const Ensemble itg("itg", 200);
  expect_honest_at(itg, 500, 0.5, 0.8);
  expect_honest_at(itg, 700, 0.7, 0.8);
}

TEST(Calibration, BurstyTurbulenceLengthened) {
  const Ensemble itg = lengthened({"itg", 200}, 5000);
  expect_honest_at(itg, 1000, 0.9, 0.75);
  expect_honest_at(itg, 2000, 0.9, 0.45);
  expect_honest_at(itg, 5000, 0.9, 0.25);
  for (const double tolerance : {0.2, 0.15, 0.1}) expect_honest_stop(itg, tolerance, 0.9);
}

TEST(Calibration, TheExample) {
  const Ensemble example("example", 60);
  expect_honest_at(example, 190, 0.7, 0.8);
  expect_honest_at(example, 350, 0.9, 0.7);
  expect_honest_stop(example, 0.2, 0.3);
}

TEST(Calibration, TheExampleLengthened) {
  const Ensemble example = lengthened({"example", 60}, 3000);
  expect_honest_at(example, 1000, 0.9, 0.35);
  for (const double tolerance : {0.2, 0.15, 0.1, 0.05}) expect_honest_stop(example, tolerance, 0.7);
}

TEST(Calibration, TurbulenceWithoutBursts) {
  const Ensemble coarse("coarse", 150);
  expect_honest_at(coarse, 500, 0.9, 0.55);
  expect_honest_at(coarse, 1500, 0.9, 0.2);
  for (const double tolerance : {0.2, 0.15, 0.1}) expect_honest_stop(coarse, tolerance, 0.9);
  expect_honest_stop(coarse, 0.05, 0.25);
}

}  // namespace
}  // namespace larmor
