#include "solvers/evolution/evolution.hpp"

#include <gtest/gtest.h>

#include <future>

#include "testing/rig.hpp"
#include "testing/stopping_row.hpp"

namespace larmor::testing {
namespace {

const char* const mode_deck =
    "KY=0.3\nN_RADIAL=4\nN_THETA=12\nN_ENERGY=4\nN_XI=8\nDELTA_T=0.04\nPRINT_STEP=25\n"
    "MAX_TIME=300\nRMIN=0.5\nRMAJ=2.78\nQ=1.4\nS=0.8\nCOLLISION_MODEL=2\nNU_EE=0.05\nAE_FLAG=1\n"
    "DENS_1=1\nDLNNDR_1=0.8\nDLNTDR_1=2.48\n";

const char* const turbulence_deck =
    "NONLINEAR_FLAG=1\nAMP=0.1\nRMIN=0.5\nRMAJ=3\nCOLLISION_MODEL=4\nNU_EE=0.1\nAE_FLAG=1\n"
    "DENS_1=1\nDLNNDR_1=1\nDLNTDR_1=3\nKY=0.15\nN_TOROIDAL=4\nN_RADIAL=8\nBOX_SIZE=2\nN_THETA=8\n"
    "N_ENERGY=2\nN_XI=4\nDELTA_T=0.1\nPRINT_STEP=20\nMAX_TIME=100\n";

// A case with a device of its own, which keeps its rows.
struct Case final : EvolutionListener {
  explicit Case(const char* deck, const std::vector<std::string>& keys = {})
      : model(model_of(deck, keys)) {}

  void measured(const PrintStep& row) override { rows.push_back(row); }

  // Every number of the run that another case could disturb.
  Numbers result() {
    Numbers numbers = to_host(evolution.state.registers[0]);
    for (const PrintStep& row : rows) {
      numbers.emplace_back(row.time, row.measurement.checksum);
      const Complex frequency = row.measurement.frequencies.back().value;
      numbers.emplace_back(frequency.re, frequency.im);
    }
    return numbers;
  }

  Model model;
  std::unique_ptr<Device> device = new_test_device();
  Team team;
  std::vector<PrintStep> rows;
  Evolution evolution{model, *device, team, *this};
};

Numbers result_alone(const char* deck) {
  Case alone(deck);
  alone.evolution.run();
  return alone.result();
}

TEST(Evolution, FindsAGrowingModeWithNoDirectory) {
  Case mode(mode_deck);
  EXPECT_FALSE(mode.evolution.run());
  EXPECT_EQ(mode.evolution.position().outcome, Outcome::converged);
  EXPECT_LT(mode.evolution.position().time(), 300);
  EXPECT_EQ(mode.rows.back().time, mode.evolution.position().time());
  // What larmor-solve writes for this deck in a directory.
  const Complex eigenvalue = mode.rows.back().measurement.frequencies[0].value;
  EXPECT_NEAR(eigenvalue.re, -0.18901, 1e-5);
  EXPECT_NEAR(eigenvalue.im, 0.096148, 1e-5);
}

TEST(Evolution, OfTwoCasesInTurnsGivesWhatEachGivesAlone) {
  Case mode(mode_deck);
  Case turbulence(turbulence_deck);
  bool mode_goes_on = true;
  bool turbulence_goes_on = true;
  while (mode_goes_on || turbulence_goes_on) {
    mode_goes_on = mode_goes_on && mode.evolution.run(1);
    turbulence_goes_on = turbulence_goes_on && turbulence.evolution.run(2);
  }
  EXPECT_EQ(turbulence.rows.size(), 50);
  EXPECT_EQ(mode.result(), result_alone(mode_deck));
  EXPECT_EQ(turbulence.result(), result_alone(turbulence_deck));
}

TEST(Evolution, OfTwoCasesAtOnceGivesWhatEachGivesAlone) {
  std::future<Numbers> mode = std::async(std::launch::async, result_alone, mode_deck);
  std::future<Numbers> turbulence = std::async(std::launch::async, result_alone, turbulence_deck);
  mode.wait();
  turbulence.wait();
  EXPECT_EQ(mode.get(), result_alone(mode_deck));
  EXPECT_EQ(turbulence.get(), result_alone(turbulence_deck));
}

TEST(Evolution, MeetsFluxToleranceFromItsRowsInMemory) {
  Case turbulence(turbulence_deck, {"FLUX_TOL=0.2", "MAX_TIME=5000"});
  turbulence.evolution.run();
  EXPECT_EQ(turbulence.evolution.position().outcome, Outcome::converged);

  const EnergyFluxRows& kept = turbulence.evolution.stop_rule.energy_flux.value();
  ASSERT_EQ(kept.flux.size(), turbulence.rows.size());
  EXPECT_EQ(stopping_row(kept.series(), 0.2), kept.flux.size());
  EXPECT_NEAR(kept.flux.back() / turbulence.rows.back().measurement.fluxes.total(0, energy_flux), 1,
              1e-6);
}

TEST(Evolution, KeepsTheErrorsOfMoreStepsThanTheDeviceHasRoomFor) {
  Case seldom(turbulence_deck);
  Case often(turbulence_deck);
  std::vector<double> expected;
  for (int step = 0; step < 2 * ErrorLog::capacity + 3; ++step) {
    seldom.evolution.stepper.advance();
    often.evolution.stepper.advance();
    expected.push_back(often.evolution.stepper.errors.take().at(0).integration);
  }
  std::vector<double> actual;
  for (const StepError& error : seldom.evolution.stepper.errors.take()) {
    actual.push_back(error.integration);
  }
  EXPECT_EQ(actual, expected);
}

}  // namespace
}  // namespace larmor::testing
