#pragma once

#include <optional>

#include "equation/transfer/mode_fields.hpp"

namespace larmor {

// The old species whose fluctuations a new one takes: the nearest in charge and mass, of those with
// its sign. There is none for electrons that were adiabatic.
std::optional<int> nearest_species(const Plasma& before, const Plasma& after, int species);

// Takes a distribution from one velocity grid to another. To more nodes it evaluates the polynomial
// through the old ones. To fewer it projects on the new polynomials, which undoes that and keeps
// the low moments.
class VelocityMap {
 public:
  VelocityMap(const Model& before, const Model& after);

  // Takes all of one species, and gives some velocities of one. The points stay as they are.
  ModePart operator()(const ModePart& species, Interval velocities) const;

 private:
  const VelocityGrid& grid_;  // the new one
  Matrix energies_;           // [new][old]
  Matrix pitches_;
};

}  // namespace larmor
