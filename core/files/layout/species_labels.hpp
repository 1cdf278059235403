#pragma once

#include <string>
#include <vector>

namespace larmor {

struct SpeciesName {
  std::string label;
  double charge = 0;
  double mass = 0;
};

// Gives each a label of its own, from its charge and mass.
void label_species(std::vector<SpeciesName>& species);

}  // namespace larmor
