#pragma once

#include <memory>

#include "equation/state/perturbation.hpp"
#include "equation/state/phase_space.hpp"

namespace larmor {

// Collisions as a term of the equation, ∂h/∂t = C·H. They are too stiff for an explicit step, which
// has CollisionStep instead.
class CollisionRate {
 public:
  virtual ~CollisionRate() = default;

  // Batches must meet at multiples of this many pairs, counted over all ranks.
  virtual int pairs_coupled() const = 0;

  // Gathers what couples the batches. Every rank calls this before a perturbation's first.
  virtual void share(const Perturbation& state) = 0;

  // `slopes` is [velocity in the batch][point].
  virtual void add_to(const Perturbation& state, Batch batch, StatePointer slopes) = 0;
};

// The form that suits the deck's collision model. It may have Cᵀ in place of C.
std::unique_ptr<CollisionRate> make_collision_rate(const PhaseSpace& space,
                                                   bool transposed = false);

}  // namespace larmor
