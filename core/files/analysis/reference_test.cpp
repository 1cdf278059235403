// These need CGYRO's results, so they are a program of their own. LARMOR_REFERENCE names the
// folder.

#include <gtest/gtest.h>

#include <cstdlib>

#include "files/analysis/history.hpp"
#include "files/analysis/summarize.hpp"
#include "testing/stopping_row.hpp"

namespace larmor {
namespace {

namespace fs = std::filesystem;

// The turbulence case's ion energy flux over 200 < t <= 500, with the error of six blocks, and how
// much separate runs really scatter.
constexpr double reference_flux = 11.6;
constexpr double reference_error = 0.5;
constexpr double scatter_of_runs = 1.7;
// From 176 of Larmor's runs, of which one alone is about 16% off at t = 500.
constexpr double long_run_flux = 11.0;

fs::path reference(const fs::path& name) {
  const char* folder = std::getenv("LARMOR_REFERENCE");
  return fs::path(folder == nullptr ? "" : folder) / name;
}

RunSummary summary_of(const fs::path& name) { return summarize({name / "expected", {}, {}, {}}); }

TEST(Reference, TheTurbulentFluxAgreesWithinItsError) {
  const FluxAnswer fluxes = summary_of(reference("turbulence/itg")).fluxes.value_or(FluxAnswer{});
  ASSERT_TRUE(fluxes.is_estimated());
  const TimeAverage& average = fluxes.total_energy.average;
  EXPECT_NEAR(average.mean, reference_flux, reference_error);
  EXPECT_NEAR(average.standard_error, scatter_of_runs, scatter_of_runs / 4);
  EXPECT_LT(average.low, long_run_flux);
  EXPECT_GT(average.high, long_run_flux);
}

TEST(Reference, TheTurbulenceIsTooShortToBeKnownWithin15Percent) {
  const fs::path directory = reference("turbulence/itg/expected");
  RunSetup setup = read_run_setup(directory);
  const std::vector<double> time = read_times(directory);
  setup.has_exchange = likely_exchange(directory, setup, time.size(), {});
  FluxFile file(directory, setup, time.size());
  const std::vector<double> energy = read_flux_history(time, file, setup).total_energy(1);
  EXPECT_EQ(stopping_row({time, energy}, 0.15), 0U);
}

TEST(Reference, EveryCaseIsReadWhole) {
  for (const char* group : {"regression", "options", "restart", "users"}) {
    for (const auto& entry : fs::directory_iterator(reference(group))) {
      const RunSummary summary = summary_of(entry.path());
      const bool converges = entry.path().filename() == "lin-converges";
      SCOPED_TRACE(entry.path());
      EXPECT_EQ(summary.solver, "cgyro");
      EXPECT_EQ(summary.ending.outcome,
                name_of(converges ? Outcome::converged : Outcome::completed));
      EXPECT_GT(summary.rows, 0U);
      EXPECT_EQ(summary.rows, read_times(entry.path() / "expected").size());
      EXPECT_TRUE(summary.warnings.empty());
    }
  }
}

}  // namespace
}  // namespace larmor
