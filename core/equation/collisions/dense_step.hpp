#pragma once

#include <functional>

#include "equation/collisions/collision_step.hpp"

namespace larmor {

// The implicit step with a stored matrix for every point. The Landau models need it, and it is the
// plain twin of the factored step.
class DenseCollisionStep final : public CoupledCollisionStep {
 public:
  // The operator, without trapping, at (θ index, k⊥ρ/B). Called from several threads.
  using Operator = std::function<Matrix(int, double)>;

  DenseCollisionStep(const PhaseSpace& space, const Operator& collisions);

  void advance(StatePointer h, const Complex* fields, const CollisionScratch& scratch) override;

 private:
  const PhaseSpace& space_;
  FieldCoupling coupling_;
  Buffer<double> propagators_;
};

// The two matrices of the step at one point.
struct DenseSystem {
  DenseSystem(const Model& model, const DenseCollisionStep::Operator& collisions, int theta, int n,
              int p);

  Matrix identity_less_fields;  // I − P
  Matrix implicit;              // I − P − Δt·C/2
};

}  // namespace larmor
