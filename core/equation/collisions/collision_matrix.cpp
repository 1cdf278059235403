#include "equation/collisions/collision_matrix.hpp"

#include <cmath>
#include <memory>

#include "equation/collisions/collision_terms.hpp"

namespace larmor {

CollisionMatrix collision_matrix_of(const Model& model) {
  if (!has_dense_collisions(model)) {
    return [terms = CollisionTerms(model)](int theta, double wavenumber) {
      return terms.matrix(theta, wavenumber);
    };
  }
  double largest = 0;
  model.for_each_point([&](int t, int n, int p, int /*point*/) {
    largest = std::max(largest, std::abs(model.scaled_wavenumber(t, n, p)));
  });
  const auto landau = std::make_shared<const LandauOperator>(landau_operator_of(model, largest));
  return [landau](int /*theta*/, double wavenumber) { return landau->matrix(wavenumber); };
}

LandauOperator landau_operator_of(const Model& model, double max_wavenumber) {
  const Collisions& options = model.parameters.collisions;
  return {options, model.plasma, model.parameters.resolution, max_wavenumber,
          options.correct_landau ? LandauVariant::corrected : LandauVariant::cgyro};
}

bool has_dense_collisions(const Model& model) {
  const CollisionModel kind = model.parameters.collisions.model;
  return kind == CollisionModel::landau || kind == CollisionModel::galerkin_sugama;
}

}  // namespace larmor
