#include "files/layout/species_labels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace larmor {
namespace {

const char* element_of(const SpeciesName& species) {
  // The heavy ions need not be fully stripped.
  static constexpr struct {
    const char* label;
    double mass_number, least_charge, most_charge;
  } ions[] = {{"H", 1, 1, 1},    {"D", 2, 1, 1},   {"T", 3, 1, 1},  {"He3", 3, 2, 2},
              {"He", 4, 2, 2},   {"Li", 7, 3, 3},  {"Be", 9, 4, 4}, {"B", 11, 5, 5},
              {"C", 12, 6, 6},   {"N", 14, 7, 7},  {"O", 16, 8, 8}, {"Ne", 20, 8, 10},
              {"Ar", 40, 8, 18}, {"W", 184, 8, 74}};
  if (species.charge < 0) return "e";
  for (const auto& ion : ions) {
    if (species.charge >= ion.least_charge && species.charge <= ion.most_charge &&
        std::abs(2 * species.mass / ion.mass_number - 1) < 0.03) {
      return ion.label;
    }
  }
  return "ion";
}

}  // namespace

void label_species(std::vector<SpeciesName>& species) {
  for (std::size_t s = 0; s < species.size(); ++s) {
    std::string& label = species[s].label = element_of(species[s]);
    if (std::ranges::count(species, label, element_of) > 1) label += fmt::format(" {}", s + 1);
  }
}

}  // namespace larmor
