#pragma once

#include <vector>

#include "equation/collisions/landau/speed_basis.hpp"
#include "runtime/support/matrix.hpp"

namespace larmor {

// Galerkin elements for the Maxwellian of species a that collides with a perturbation of b, split
// by which of the two particles is the faster. Rows belong to a; vectors run over Legendre degree.
// In every function the ratios are a's thermal speed and temperature over b's.

// From particles of equal velocity. It is the same at every degree.
Matrix field_particle_contact(const SpeedBasis& basis, double speed_ratio,
                              double temperature_ratio);

std::vector<Matrix> field_particle_from_slower(const SpeedBasis& basis, int degrees,
                                               double speed_ratio, double temperature_ratio);

std::vector<Matrix> field_particle_from_faster(const SpeedBasis& basis, int degrees,
                                               double speed_ratio, double temperature_ratio);

}  // namespace larmor
