#pragma once

#include "equation/collisions/collision_matrix.hpp"
#include "equation/collisions/collision_step.hpp"

namespace larmor {

// The implicit step with a stored matrix for every point. The Landau models need it, and it is the
// plain twin of the factored step.
class DenseCollisionStep final : public CoupledCollisionStep {
 public:
  DenseCollisionStep(const PhaseSpace& space, const CollisionMatrix& collisions);

  void advance(StatePointer h, const Complex* fields, const CollisionScratch& scratch) override;

 private:
  const PhaseSpace& space_;
  FieldCoupling coupling_;
  Buffer<double> propagators_;
};

// The two matrices of the step at one point.
struct DenseSystem {
  DenseSystem(const Model& model, const CollisionMatrix& collisions, int theta, int n, int p);

  Matrix identity_less_fields;  // I − P
  Matrix implicit;              // I − P − Δt·C/2
};

}  // namespace larmor
