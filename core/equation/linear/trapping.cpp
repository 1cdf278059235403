#include "equation/linear/trapping.hpp"

#include "runtime/support/math.hpp"

namespace larmor {

Matrix trapping_matrix(const Model& model, int theta, int species) {
  const VelocityGrid& grid = model.velocity;
  const Motion& motion = model.motion(theta, species);
  const bool free_boundary = model.parameters.resolution.energy_boundary == EnergyBoundary::none;
  Matrix matrix(grid.per_species(), grid.per_species());
  for (int row = 0; row < grid.per_species(); ++row) {
    const VelocityIndex v = grid.unpack(row);
    const double u = grid.speed[v.energy];
    const double xi = grid.xi[v.pitch];
    for (int j = 0; j < grid.n_xi; ++j) {
      matrix(row, grid.index(0, v.energy, j)) -= (motion.mirror * u + motion.acceleration / u) *
                                                 (1 - square(xi)) * grid.xi_derivative(v.pitch, j);
    }
    if (v.energy == grid.n_energy - 1 && !free_boundary) continue;
    for (int e = 0; e < grid.n_energy; ++e) {
      matrix(row, grid.index(0, e, v.pitch)) -=
          motion.acceleration * xi * grid.speed_derivative(v.energy, e);
    }
  }
  return matrix;
}

int trapping_block_size(const Model& model) {
  return model.has_centrifugal_trapping() ? model.velocity.per_species() : model.velocity.n_xi;
}

}  // namespace larmor
