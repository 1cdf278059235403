#include "problem/plasma/radial_profiles.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "problem/input/deck.hpp"
#include "problem/input/text.hpp"
#include "problem/plasma/plasma.hpp"
#include "testing/bad_input.hpp"
#include "testing/synthetic_profiles.hpp"

namespace larmor {
namespace {

const std::string sample = synthetic_input_gacode(5);

std::string replaced(std::string_view from, std::string_view to) {
  return std::string(sample).replace(sample.find(from), from.size(), to);
}

std::string refusal(const std::string& text) {
  return input_error_of([&] { parse_radial_profiles(text); });
}

TEST(ProfileFile, ReadsColumnsAndZeroesAbsentSections) {
  const RadialProfiles profiles = parse_radial_profiles(sample);
  ASSERT_EQ(profiles.ions.size(), 3U);
  EXPECT_EQ(profiles.minor_radius[4], 0.6);
  EXPECT_EQ(profiles.ions[1].charge, 6);
  EXPECT_EQ(profiles.ions[2].temperature[0], 4);
  EXPECT_EQ(profiles.cosine[1][4], 0.05);
  EXPECT_EQ(profiles.cosine[2][4], 0);
}

TEST(ProfileFile, ReadsOtherWritersStyles) {
  std::vector<std::string> lines;
  for (const std::string_view line : split_lines(sample)) {
    const std::vector<std::string_view> words = split_words(line);
    lines.push_back(join({words.begin(), words.end()}, "\t"));
  }
  EXPECT_EQ(parse_radial_profiles(join(lines, "\r\n")).ions[1].density[0], 0.1);
  EXPECT_EQ(parse_radial_profiles(replaced("1.0000000E-01", "1.0000000-101")).ions[1].density[0],
            1e-101);
  EXPECT_EQ(parse_radial_profiles(replaced("1.0000000E-01", "\n1.0000000E-01")).ions[1].density[0],
            0.1);
}

TEST(ProfileFile, NamesTheLineAndTheSection) {
  const std::pair<std::string, const char*> cases[] = {
      {replaced("# nexp\n5", "# nexp\n1e9"), ":3: section \"nexp\" must be a whole number"},
      {replaced("# nexp\n5", "# nexp\n4"), "\"rho\" has 5 complete rows, but nexp is 4"},
      {replaced("# nion\n3", "# nion\n2"), "\"mass\" has 3 values, and should have 2"},
      {replaced("# kappa", "# kapa"), "input.gacode: section \"kappa\" is missing"},
      {replaced("2.5000000E-01", "NaN"), R"(:23: section "rho" holds "NaN")"},
      {replaced("2.5000000E-01", "2,5000000E-01"), "not a finite number"},
      {replaced(" 1.0000000E-01", ""), "\"ni\" needs a row number and 3 value(s)"},
      {replaced("1.5000000E-01", "3.5000000E-01"), "\"rmin\" must ascend"},
      {replaced("-1.1000000E+00", " 1.1000000E+00"), "\"q\" must not be 0 or change sign"},
      {replaced("4.5000000E-01", "0"), "\"torfluxa\" must not be 0"},
      {sample + "# qei | MW\n\n  1 0.5\n", "\"qei\" is truncated"},
      {sample + std::string(1'000'000, '\n'), "the limits are 1000000 and"},
      {"", "section \"nexp\" is missing"},
  };
  for (const auto& [text, expected] : cases) EXPECT_TRUE(contains(refusal(text), expected));
}

// Only a cut between two sections can leave a file that is whole.
TEST(ProfileFileProperty, EveryCutWithinASectionIsRefused) {
  const std::size_t end_of_required = sample.find("# z_eff");
  for (std::size_t size = 0; size + 1 < sample.size(); ++size) {
    const bool between_sections = sample[size] == '#' || sample[size + 1] == '#';
    const bool whole = between_sections && size + 1 >= end_of_required;
    EXPECT_EQ(refusal(sample.substr(0, size)).empty(), whole) << size;
  }
}

TEST(ProfileFileProperty, DamageGivesAnInputErrorOrAPlasma) {
  const Parameters parameters = parse_deck("PROFILE_MODEL=2\nN_SPECIES=4").parameters;
  std::mt19937 random(3);
  int accepted = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const std::string text = damage(sample, random);
    input_error_of([&] {
      const Plasma plasma = make_plasma(parameters, parse_radial_profiles(text));
      ++accepted;
      EXPECT_TRUE(std::isfinite(plasma.beta_star)) << text;
      for (const Species& species : plasma.species) EXPECT_GT(species.density, 0) << text;
    });
  }
  EXPECT_GT(accepted, 50);
}

}  // namespace
}  // namespace larmor
