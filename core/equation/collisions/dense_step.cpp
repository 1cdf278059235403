#include "equation/collisions/dense_step.hpp"

#include "equation/collisions/collision_kernels.hpp"
#include "equation/fields/field_moments.hpp"
#include "runtime/support/parallel.hpp"

namespace larmor {
namespace {

Matrix field_response(const Model& model, int theta, int n, int p) {
  const VelocityGrid& grid = model.velocity;
  const FieldCoupling coupling(model);
  Matrix shapes(grid.size(), model.n_field());
  Matrix moments(model.n_field(), grid.size());
  for (int i = 0; i < grid.size(); ++i) {
    const VelocityIndex v = grid.unpack(i);
    const Species& species = model.plasma.species[v.species];
    for (int f = 0; f < model.n_field(); ++f) {
      const double factor = field_factor(model, f, theta, model.scaled_wavenumber(theta, n, p), v);
      shapes(i, f) = species.charge / species.temperature * factor;
      moments(f, i) = coupling.weight(f, theta, n, p) * species.charge *
                      model.density(theta, v.species) * grid.weight(v) * factor;
    }
  }
  return shapes * moments;
}

}  // namespace

DenseSystem::DenseSystem(const Model& model, const CollisionMatrix& collisions, int theta, int n,
                         int p) {
  const int size = model.velocity.per_species();
  const Matrix response = field_response(model, theta, n, p);
  identity_less_fields = Matrix::identity(model.velocity.size()) - response;
  implicit =
      -model.time_step() / 2 * collisions(theta, model.scaled_wavenumber(theta, n, p)) - response;
  for (int s = 0; s < model.plasma.n_species(); ++s) {
    implicit.add_block(s * size, implicit_species_matrix(model, Matrix(size, size), theta, s));
  }
}

DenseCollisionStep::DenseCollisionStep(const PhaseSpace& space, const CollisionMatrix& collisions)
    : space_(space), coupling_(space.model) {
  const Model& model = space.model;
  const Block& block = space.block;
  const int n_radial = block.radial.count;
  const auto entries = static_cast<std::size_t>(model.velocity.size()) * model.velocity.size();
  propagators_ = {space.device, space.per_point(entries)};

  std::vector<double> row_values(entries * n_radial);
  for (int row = 0; row < space.view().n_rows(); ++row) {
    const int theta = block.theta.first + row / block.toroidal.count;
    const int n = block.toroidal.first + row % block.toroidal.count;
    parallel_for(n_radial, [&](int p) {
      const DenseSystem system(model, collisions, theta, n, block.radial.first + p);
      // (I − P)·A⁻¹
      const Matrix propagator =
          transpose(solve(transpose(system.implicit), transpose(system.identity_less_fields)));
      for (std::size_t i = 0; i < entries; ++i)
        row_values[i * n_radial + p] = propagator.values()[i];
    });
    propagators_.upload(row_values, row * row_values.size());
  }
}

void DenseCollisionStep::advance(StatePointer h, const Complex* fields,
                                 const CollisionScratch& scratch) {
  Device& device = space_.device;
  const PhaseSpaceView& view = space_.view();
  const int explicit_modes = space_.modes_below(coupling_.explicit_modes());
  const FormNonadiabatic explicit_part{view, h, fields, explicit_modes, h};
  for (const RowWindow& window : scratch.windows(space_)) {
    device.launch(
        FormCollisionSource{explicit_part, {}, nullptr, false, 1, window, scratch.source});
    device.launch(
        ApplyDensePropagator{view, propagators_.data(), window, scratch.source, scratch.spare});
    device.launch(FinishCollisions{explicit_part, window, scratch.spare, nullptr});
  }
}

}  // namespace larmor
