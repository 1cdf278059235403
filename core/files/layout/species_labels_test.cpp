#include "files/layout/species_labels.hpp"

#include <gtest/gtest.h>

namespace larmor {
namespace {

TEST(SpeciesLabels, FollowChargeAndMassAndAreUnique) {
  const std::vector<SpeciesName> expected = {
      {"D 1", 1, 1},   {"e", -1, 0.002}, {"D 3", 1, 1},  {"H", 1, 0.5004}, {"T", 1, 1.4975},
      {"He3", 2, 1.5}, {"He", 2, 1.987}, {"C", 6, 5.96}, {"W", 46, 91.3},  {"ion", 1, 1.25}};
  std::vector<SpeciesName> species = expected;
  for (SpeciesName& one : species) one.label.clear();
  label_species(species);
  for (std::size_t s = 0; s < species.size(); ++s) EXPECT_EQ(species[s].label, expected[s].label);
}

}  // namespace
}  // namespace larmor
