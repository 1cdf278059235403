#include "problem/input/deck.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "problem/input/parameter_table.hpp"
#include "problem/input/text.hpp"
#include "testing/bad_input.hpp"

namespace larmor {
namespace {

// Five lines, so that the first line added to it is the sixth.
const std::string plasma = "N_SPECIES=2\nDENS_1=1\nDENS_2=1\nZ_2=-1\nMASS_2=0.0003\n";

std::vector<double> values(const Deck& deck) {
  std::vector<double> result;
  for (const Key& key : parameter_table()) result.push_back(key.get(deck.parameters));
  return result;
}

std::string refusal(const std::string& lines, const std::vector<std::string>& overrides = {}) {
  return input_error_of([&] { parse_deck(plasma + lines, overrides); });
}

TEST(Deck, FillsInDefaults) {
  const Deck deck = parse_deck(plasma + "KY=0.25");
  EXPECT_EQ(deck.parameters.resolution.ky, 0.25);
  EXPECT_EQ(deck.parameters.resolution.n_theta, 24);
  EXPECT_EQ(deck.parameters.collisions.model, CollisionModel::sugama);
  EXPECT_EQ(deck.parameters.species[1].charge, -1);
  EXPECT_TRUE(deck.parameters.output.maxwell_stress);
  EXPECT_TRUE(deck.warnings.empty());
  EXPECT_TRUE(deck.notes.empty());
}

TEST(Deck, OneSpeciesImpliesAdiabaticElectrons) {
  EXPECT_TRUE(parse_deck("DENS_1=1").parameters.adiabatic_electrons);
  EXPECT_FALSE(parse_deck(plasma).parameters.adiabatic_electrons);
}

TEST(Deck, ReadsDecksAsPeopleTypeThem) {
  const std::string typed =
      "\xEF\xBB\xBFn_species\t=\t2 # not = 3\r\n\r\n  # DENS_1=7\r\n Dens_1 = 1.\rDENS_2=+1.0E+00\n"
      "Z_2=-1,\nMASS_2=3.0d-4 ! electrons\nN_XI=16.\nN_THETA=2.4e1";
  EXPECT_EQ(values(parse_deck(typed)), values(parse_deck(plasma)));
}

TEST(Deck, LastOfRepeatedKeysWinsWithAWarning) {
  const Deck deck = parse_deck(plasma + "KY=0.1\nky=0.2");
  EXPECT_EQ(deck.parameters.resolution.ky, 0.2);
  EXPECT_EQ(text_of(deck.warnings),
            "input.cgyro:7: KY is repeated (see input.cgyro:6); the last one wins");
}

TEST(Deck, OverridesReplaceLinesQuietly) {
  const Deck deck = parse_deck(plasma + "N_XI=7", {"n_xi = 10, # as on any line"});
  EXPECT_EQ(deck.parameters.resolution.n_xi, 10);
  EXPECT_TRUE(deck.warnings.empty());
  EXPECT_EQ(refusal("", {"N_XI=7"}), "--set: N_XI=7 must be even");
  for (const char* setting : {"N_XI", "", "# N_XI=10", "N_XI=10\nKY=1"}) {
    EXPECT_TRUE(contains(refusal("", {setting}), "--set: expected KEY=VALUE")) << setting;
  }
}

TEST(Deck, RefusesEachMistakeOnceWithItsLine) {
  const std::pair<const char*, const char*> cases[] = {
      {"N_THEAT=8", "did you mean N_THETA?"},
      {"NONLINEAR=1", "did you mean NONLINEAR_FLAG?"},
      {"Z_12=1", "Species go from 1 to 11"},
      {"N_THETA 8", "expected KEY=VALUE"},
      {"KY=0,5", "KY must be one finite number"},
      {"KY=1/3", "found \"1/3\""},
      {"KY=NaN", "found \"NaN\""},
      {"KY=1e999", "finite"},
      {"KY=0.3 0.4", "one finite number"},
      {"KY=", "found \"\""},
      {"KY=\xFF", R"(found "\xff")"},
      {"BOX_SIZE=6.96", "BOX_SIZE must be a whole number"},
      {"N_RADIAL=99999999999999999999", "from 1 to 32768"},
      {"COLLISION_MODEL=3", "4 (Sugama)"},
      {"NONLINEAR_FLAG=2", "0 or 1"},
      {"DELTA_T=0", "above 0"},
      {"TEMP_2=-1", "TEMP_2=-1 must be above 0"},
      {"S=0", "other than 0"},
      {"Q=0", "other than 0"},
      {"KY=0", "other than 0"},
      {"DELTA=-1", "above -1 and below 1"},
      {"RMIN=3", "below RMAJ"},
      {"N_XI=9", "even"},
      {"N_THETA=2", "at least NUP_THETA=3"},
      {"THETA_PLOT=5", "divide N_THETA"},
      {"PX0=0.1\nBOX_SIZE=2", "BOX_SIZE=1"},
      {"H_PRINT_FLAG=1\nBOX_SIZE=2", "BOX_SIZE=1"},
      {"ZF_TEST_MODE=1\nN_TOROIDAL=2", "N_TOROIDAL=1"},
      {"ZF_TEST_MODE=1\nNONLINEAR_FLAG=1", "NONLINEAR_FLAG=0"},
      {"N_RADIAL=2\nNONLINEAR_FLAG=1\nN_TOROIDAL=2\nGAMMA_E=0.1", "at least 4"},
      {"FLUX_TOL=15\nNONLINEAR_FLAG=1\nN_TOROIDAL=2", "at least 0 and below 1"},
      {"FLUX_TOL=0.1\nNONLINEAR_FLAG=1\nN_TOROIDAL=2\nSILENT_FLAG=1", "needs SILENT_FLAG=0"},
      {"SCALE_INDEX=3", "above N_SPECIES"},
      {"N_FIELD=2", "BETAE_UNIT above 0"},
      {"EXPLICIT_TRAP_FLAG=1\nCOLLISION_MODEL=5", "twice"},
      {"ROTATION_MODEL=2\nCOLLISION_MODEL=5", "ROTATION_MODEL=1"},
      {"Z_2=-1\nAE_FLAG=1", "electrons are adiabatic"},
      {"Z_2=-1\nZ_1=-1", "both negative"},
      {"N_SPECIES=2\nZ_2=1", "none of the N_SPECIES species is electrons"},
      {"N_SPECIES=3", "DENS_3 is missing"},
      {"N_RADIAL=32768\nN_TOROIDAL=1024\nN_THETA=4", "the limit is 16777216"},
      {"N_XI=512\nN_ENERGY=64", "the limit is 16384"},
      {"MAX_TIME=1e300\nDELTA_T=1e-300", "MAX_TIME/DELTA_T"},
      {"COLLISION_TEST_MODE=1", "COLLISION_TEST_MODE=1 is not supported"},
      {"TE_ADE=2", "is now TEMP_AE"},
      {"DEALIAS=0.5", "development versions"},
      {"BETA_STAR=0", "BETA_STAR_SCALE"},
  };
  for (const auto& [lines, expected] : cases) {
    const std::string message = refusal(lines);
    EXPECT_TRUE(contains(message, expected)) << lines;
    EXPECT_TRUE(message.starts_with("input.cgyro:6: ")) << message;
    EXPECT_EQ(split_lines(message).size(), 1U) << message;
  }
}

TEST(Deck, ReportsAllProblemsInTheOrderOfTheFile) {
  const std::string message = refusal("N_XI=7\nKY=x\nBOGUS_KEY_NAME=1\nS=0", {"Q=0"});
  std::vector<std::string> places;
  for (const auto line : split_lines(message)) places.emplace_back(split_words(line)[0]);
  EXPECT_EQ(join(places, " "),
            "input.cgyro:6: input.cgyro:7: input.cgyro:8: input.cgyro:9: --set:");
}

TEST(Deck, AFindingCarriesTheKeyToChangeEvenIfTheDeckLacksIt) {
  for (const auto& [line, key] :
       {std::pair{"N_SPECIES=3", "DENS_3"}, {"N_FIELD=2", "BETAE_UNIT"}}) {
    try {
      parse_deck(plasma + line);
      ADD_FAILURE() << line;
    } catch (const RefusedInput& refused) {
      EXPECT_EQ(refused.findings().at(0).place.key, key);
      EXPECT_EQ(refused.findings().at(0).place.line, 6U);
    }
  }
}

TEST(Deck, LinesAppendedInUtf16GetOneErrorThatSaysSo) {
  std::string appended;
  for (const char letter : std::string("Q=2\r\nS=1\r\n")) appended += {letter, '\0'};
  EXPECT_TRUE(refusal(appended).starts_with("input.cgyro:6: this is not plain text"));
  EXPECT_EQ(split_lines(refusal(appended)).size(), 1U);
}

TEST(Deck, OneMistakeDoesNotBreedOthers) {
  EXPECT_EQ(split_lines(refusal("N_FIELD=2\nBETAE_UNIT=0,01")).size(), 1U);
  EXPECT_EQ(split_lines(refusal("N_FIELD=2\nBETAE_UINT=0.01")).size(), 1U);
  EXPECT_EQ(split_lines(refusal("N_SPECIES=12")).size(), 1U);
  EXPECT_EQ(split_lines(refusal("Z_2=-1/2")).size(), 1U);
}

TEST(Deck, CutsAnEndlessListOfProblemsShort) {
  std::string lines;
  for (int i = 0; i < 1000; ++i) lines += "WHAT=1\n";
  EXPECT_TRUE(refusal(lines).ends_with("\nand 900 more"));
}

TEST(Deck, AcceptsWhatCgyroCanRun) {
  for (const char* lines :
       {"N_THETA=1\nNUP_THETA=1", "BOX_SIZE=8", "KY=-0.3\nQ=-2", "DENS_3=0\nZ_3=0", "E_FIX=0",
        "PROFILE_MODEL=2\nS=0\nRMAJ=0", "N_RADIAL=2\nGAMMA_E=0.1", "SHEAR_METHOD=0",
        "N_RADIAL=2\nNONLINEAR_FLAG=1\nN_TOROIDAL=2\nGAMMA_E=0.1\nSHEAR_METHOD=1",
        "ZF_TEST_MODE=1\nBOX_SIZE=2\nH_PRINT_FLAG=1", "COLLISION_TEST_MODE=0"}) {
    EXPECT_EQ(refusal(lines), "") << lines;
  }
}

TEST(Deck, WarnsOfWhatIsSeldomMeant) {
  const std::pair<const char*, const char*> cases[] = {
      {"Z_3=6\nTEMP_4=1", "Z_3, TEMP_4 have no effect for species above N_SPECIES=2"},
      {"Z_1=2", "quasineutrality is broken"},
      {"DLNNDR_1=2", "density gradients do not balance"},
      {"GAMMA_E=0.2", "GAMMA_E has no effect except with PROFILE_MODEL=1 and NONLINEAR_FLAG=1"},
      {"KAPPA=2\nEQUILIBRIUM_MODEL=1", "KAPPA has no effect"},
      {"BOX_SIZE=3", "not a multiple of BOX_SIZE"},
      {"COLLISION_MODEL=6\nCOLLISION_KPERP=0", "no effect except with COLLISION_MODEL=4"},
  };
  for (const auto& [lines, expected] : cases) {
    const Deck deck = parse_deck(plasma + lines);
    ASSERT_EQ(deck.warnings.size(), 1U) << lines;
    EXPECT_TRUE(contains(deck.warnings[0].text(), expected));
  }
  EXPECT_TRUE(parse_deck(plasma + "GAMMA_E=0\nMACH_SCALE=1").warnings.empty());
}

TEST(Deck, WarnsWhereTheLandauOperatorHasCgyrosFaults) {
  for (const std::string lines :
       {"COLLISION_MODEL=6\nTEMP_1=2", "COLLISION_MODEL=6\nZ_1=2\nDENS_1=0.5",
        "COLLISION_MODEL=7\nZ_1=2\nDENS_1=0.5", "COLLISION_MODEL=7\nPROFILE_MODEL=2"}) {
    const std::string deck = plasma + lines;
    const auto warns = [&](const std::string& more) {
      return contains(text_of(parse_deck(deck + more).warnings), "reproduces CGYRO's operator");
    };
    EXPECT_FALSE(warns("")) << lines;
    EXPECT_TRUE(warns("\nLANDAU_CORRECTION_FLAG=0")) << lines;
  }
  for (const char* lines : {"COLLISION_MODEL=6", "COLLISION_MODEL=7\nTEMP_1=2"}) {
    EXPECT_TRUE(parse_deck(plasma + lines, {"LANDAU_CORRECTION_FLAG=0"}).warnings.empty()) << lines;
  }
}

TEST(Deck, NotesLayoutKeysOnce) {
  const Deck deck = parse_deck(plasma + "TOROIDALS_PER_PROC=4\nNL_SINGLE_FLAG=1");
  EXPECT_EQ(values(deck), values(parse_deck(plasma)));
  EXPECT_EQ(text_of(deck.notes),
            "input.cgyro:6: TOROIDALS_PER_PROC, NL_SINGLE_FLAG have no effect in Larmor");
}

TEST(Deck, NotesFormerKeysThatChangeNothing) {
  const Deck deck = parse_deck(plasma + "NONLINEAR_METHOD=1\nDEALIAS=0.0\nDLNTDR_2_SCALE=1");
  EXPECT_EQ(values(deck), values(parse_deck(plasma)));
  EXPECT_EQ(deck.notes.size(), 3U);
}

TEST(Deck, NamesTheKeysOfCgyrosBranchesAndHintsAtNoOther) {
  for (const std::string key :
       {"MOMENTUM_PRINT_FLAG", "TRIAD_PRINT_FLAG", "STRESS_PRINT_FLAG", "HYPER_FLAG"}) {
    const std::string error = input_error_of([&] { parse_deck(plasma, {key + "=1"}); });
    EXPECT_TRUE(contains(error, "in a branch of CGYRO only; only 0 is accepted"));
    EXPECT_EQ(parse_deck(plasma, {key + "=0"}).notes.size(), 1U);
  }
}

TEST(DeckProperty, StyleAndOrderDoNotMatter) {
  const Deck clean = parse_deck(plasma + "KY=0.123\nS=-0.7\nN_RADIAL=12\nDLNTDR_2=2.5e-3");
  std::mt19937 random(1);
  const auto pick = [&](std::vector<std::string> options) {
    return options[random() % options.size()];
  };
  for (int trial = 0; trial < 20; ++trial) {
    std::vector<std::string> lines;
    for (const Key& key : parameter_table()) {
      std::string name = key.name;
      for (char& c : name) c = random() % 2 ? static_cast<char>(std::tolower(c)) : c;
      const double value = key.get(clean.parameters);
      std::string fortran = fmt::format("{:+.17e}", value);
      fortran[fortran.find('e')] = 'd';
      lines.push_back(pick({"", " ", "\t"}) + name);
      lines.back() += pick({"=", " = ", "\t=\t"});
      lines.back() += pick({fmt::format("{}", value), fortran});
      lines.back() += pick({"", " ", "#KY=9", " # a = b"});
    }
    std::shuffle(lines.begin(), lines.end(), random);
    EXPECT_EQ(values(parse_deck(join(lines, pick({"\n", "\r\n", "\n\n"})))), values(clean));
  }
}

TEST(DeckProperty, DamageGivesAnInputErrorOrValuesInRange) {
  std::mt19937 random(2);
  int accepted = 0;
  for (int trial = 0; trial < 500; ++trial) {
    const std::string text = damage(plasma + "N_XI=16\nKY=0.3\nDELTA_T=1.0d-2\n", random);
    const std::string message = input_error_of([&] {
      const Parameters parameters = parse_deck(text).parameters;
      ++accepted;
      for (const Key& key : parameter_table()) {
        EXPECT_TRUE(!key.has_effect(parameters) || key.allows(key.get(parameters))) << text;
      }
    });
    for (const auto line : split_lines(message)) EXPECT_TRUE(line.starts_with("input.cgyro"));
  }
  EXPECT_GT(accepted, 10);
}

}  // namespace
}  // namespace larmor
