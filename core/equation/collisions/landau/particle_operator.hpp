#pragma once

#include <vector>

#include "equation/collisions/landau/speed_basis.hpp"
#include "problem/input/parameters.hpp"
#include "problem/plasma/plasma.hpp"
#include "runtime/support/matrix.hpp"

namespace larmor {

// The two agree if every density is 1 and all temperatures are equal. Otherwise CGYRO's operator
// has the three faults that docs/landau.md describes, and `cgyro` reproduces them.
enum class LandauVariant { cgyro, corrected };

// How a perturbation of species b changes species a, at the particles' own position: Galerkin
// elements ∫ u² exp(−u²) pᵢ C[pⱼ] du for each Legendre degree. Of the `degrees` asked for, the
// last are left out if they vanish.
std::vector<Matrix> particle_operator(const Collisions& options, LandauVariant variant,
                                      const Plasma& plasma, int a, int b, const SpeedBasis& basis,
                                      int degrees);

}  // namespace larmor
