#pragma once

#include <functional>

#include "equation/linear/mixing_kernels.hpp"
#include "equation/state/phase_space.hpp"
#include "runtime/parallel/exchange.hpp"

namespace larmor {

// An operator on H that couples velocities within blocks and depends on θ but not on (kx, ky).
class VelocityMixing {
 public:
  // matrix_of(θ, species) is over that species' velocities, with diagonal blocks of `block_size`.
  VelocityMixing(const PhaseSpace& space, int block_size,
                 const std::function<Matrix(int, int)>& matrix_of);

  int pairs_per_block() const { return block_; }

  // The pairs whose blocks lie wholly on this rank.
  Batch interior() const { return interior_; }

  // Starts swapping H with the ranks that hold the rest of the other blocks. Call it before
  // apply().
  void share(const Perturbation& state);

  // apply() waits for that where it must. A rank that may skip those blocks has to call this.
  void wait() { exchange_.finish(); }

  // out = base + M·H, from the h of the batch's whole blocks. `out` may be `base`, but not that h.
  void apply(const Perturbation& state, Batch batch, StatePointer base, StatePointer out);

 private:
  const PhaseSpace& space_;
  int block_;
  Batch interior_;
  Buffer<MixVelocities::Coupling> couplings_;
  StateBuffer exported_;  // the pairs before the interior, then those after it
  StateBuffer imported_;  // other ranks' pairs before this one's, then after
  Exchange exchange_;
};

}  // namespace larmor
