#pragma once

#include <functional>

#include "equation/collisions/landau/landau_operator.hpp"
#include "problem/model/model.hpp"

namespace larmor {

// C in ∂h/∂t = C·H, over all velocities, at (θ index, k⊥ρ/B). Several threads may call it.
using CollisionMatrix = std::function<Matrix(int, double)>;

// For any COLLISION_MODEL. It refers to the model.
CollisionMatrix collision_matrix_of(const Model& model);

// For k⊥ρ/B up to `max_wavenumber`.
LandauOperator landau_operator_of(const Model& model, double max_wavenumber);

// Whether that matrix is all that is known of the operator. The other models have CollisionTerms.
bool has_dense_collisions(const Model& model);

}  // namespace larmor
