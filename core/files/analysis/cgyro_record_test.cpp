#include "files/analysis/cgyro_record.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

#include "files/layout/file.hpp"
#include "files/layout/run_setup.hpp"
#include "files/output/setup_files.hpp"
#include "problem/input/parameter_table.hpp"
#include "problem/input/text.hpp"
#include "testing/rig.hpp"

namespace larmor {
namespace {

namespace fs = std::filesystem;

class CgyroRecord : public ::testing::Test {
 protected:
  void SetUp() override { fs::create_directories(directory_); }
  void TearDown() override { fs::remove_all(directory_); }

  Parameters write(const std::vector<std::string>& keys = {}) const {
    const Model model = testing::make_model(keys);
    write_setup_files(model, directory_);
    return model.parameters;
  }

  // Lines count from 0, and `end` is not included.
  void erase_lines(const char* name, std::size_t first, std::size_t end = 1000) const {
    const std::string text = read_start_of_file(directory_ / name, 1 << 20);
    std::ofstream file(directory_ / name);
    std::size_t index = 0;
    for (const std::string_view line : split_lines(text)) {
      if (index < first || index >= end) file << line << '\n';
      ++index;
    }
  }

  void expect_deck(const Parameters& parameters, std::size_t count) const {
    const auto values = stated_values(directory_);
    EXPECT_EQ(values.size(), count);
    for (const auto& [name, value] : values) {
      EXPECT_NEAR(value, find_key(name)->get(parameters), 1e-4 * std::abs(value)) << name;
    }
  }

  bool predates(const std::string& versions) const {
    std::ofstream(directory_ / "out.cgyro.version") << versions;
    return predates_maxwell_stress(directory_);
  }

  static constexpr const char* equilibrium = "out.cgyro.equilibrium";
  static constexpr std::size_t all_keys = 76;
  static constexpr std::size_t end_of_species = 75;
  fs::path directory_ = ::testing::TempDir() + "larmor-record-" + std::to_string(getpid());
};

TEST_F(CgyroRecord, StatesTheDeckOfLarmorsOwnOutput) {
  for (const std::string current : {"IPCCW=1", "IPCCW=-1"}) {
    for (const std::string field : {"BTCCW=1", "BTCCW=-1"}) {
      expect_deck(write({current, field, "MACH=0.1", "GAMMA_E=0.2", "GAMMA_P=-0.3", "S=-0.4",
                         "LAMBDA_STAR=0.01", "SHAPE_S_SIN5=0.02", "ZMAG=0.1", "HIPREC_FLAG=1"}),
                  all_keys);
    }
  }
  EXPECT_EQ(read_run_setup(directory_).real_bytes, 8U);
}

TEST_F(CgyroRecord, StatesNoElectronFrequencyWithoutKineticElectrons) {
  expect_deck(write({"N_SPECIES=1", "DENS_1=1", "N_FIELD=1"}), all_keys - 13);
  EXPECT_FALSE(stated_values(directory_).contains("NU_EE"));
}

TEST_F(CgyroRecord, ReadsEachEarlierLayoutAndInventsNothing) {
  const Parameters parameters = write({"GAMMA_E=0.2", "SHAPE_SIN3=0.01"});
  EXPECT_FALSE(predates_maxwell_stress(directory_));
  erase_lines(equilibrium, end_of_species);
  expect_deck(parameters, all_keys);
  EXPECT_TRUE(predates_maxwell_stress(directory_));
  erase_lines(equilibrium, 45, 46);
  expect_deck(parameters, all_keys);
  erase_lines(equilibrium, 29, 35);
  erase_lines(equilibrium, 15, 21);
  expect_deck(parameters, all_keys - 12);
  erase_lines(equilibrium, 13, 23);
  expect_deck(parameters, all_keys - 22);
  EXPECT_TRUE(read_run_setup(directory_).has_exb_shear);
  EXPECT_EQ(read_run_setup(directory_).species[2].label, "C");
}

TEST_F(CgyroRecord, TakesNoFileThatWasCutForAnEarlierLayout) {
  write();
  for (const std::size_t length : {74, 62, 52, 20}) {
    erase_lines(equilibrium, length);
    EXPECT_TRUE(stated_values(directory_).empty()) << length;
  }
  fs::remove(directory_ / equilibrium);
  EXPECT_THROW(read_run_setup(directory_), AbsentOutput);
}

TEST_F(CgyroRecord, ReadsTheGeneratedDeck) {
  EXPECT_TRUE(generated_deck(directory_).empty());
  std::ofstream(directory_ / "input.cgyro.gen")
      << "8  N_ENERGY\n1e-3  FREQ_TOL\n0  GONE\n\nx  KY\n";
  const std::map<std::string, double> expected = {{"N_ENERGY", 8}, {"FREQ_TOL", 1e-3}};
  EXPECT_EQ(generated_deck(directory_), expected);
}

TEST_F(CgyroRecord, DatesTheLastCgyro) {
  write();
  const std::string old = "26-Jan-05 09:00:00 [1a2b3c4 [2025-12-09]][LOCAL][0.0]\n";
  const std::string recent = "26-Jan-05 09:00:00 [2567ac98 [2025-12-10]][LOCAL][0.0]\n";
  EXPECT_TRUE(predates(recent + old));
  EXPECT_FALSE(predates(old + recent));
  EXPECT_TRUE(predates("25-Dec-09 09:00:00 [Version not available.][LOCAL][0.0]\n"));
  EXPECT_FALSE(predates("25-Dec-11 09:00:00 [Version not available.][LOCAL][0.0]\n"));
  EXPECT_FALSE(predates("26-Feb-01 09:00:00 [1a2b3c4][LOCAL][0.0]\n"));
  erase_lines(equilibrium, end_of_species);
  EXPECT_TRUE(predates("26-Feb-01 09:00:00 [1a2b3c4][LOCAL][0.0]\n"));
}

}  // namespace
}  // namespace larmor
