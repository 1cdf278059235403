#pragma once

#include "equation/state/phase_space_view.hpp"

namespace larmor {

// Consecutive velocity pairs. The right-hand side is formed a batch at a time, so that it never
// needs the room of a whole distribution.
struct Batch {
  int first;
  int count;
};

// A distribution with its fields: all that a term of the equation is evaluated on.
struct Perturbation {
  StatePointer h;         // in units of the Maxwellian, [velocity][point]
  const Complex* fields;  // φ, A∥ and B∥, [field][point]
  const Complex* upwind_moment;  // (∫ J₀·σ·g)/(∫ J₀²·σ^P) with σ = u·|ξ|, [species][point]
  // If not null, what ZonalSource has taken from h since the fields were solved, [velocity][θ][p].
  // H still has it.
  const Complex* removed_by_source;

  template <class Lanes>
  LARMOR_INLINE void add_removed(Lanes /*lanes*/, const PhaseSpaceView& space, int pair, int theta,
                                 int n, int p, Both<typename Lanes::Value>& big_h) const {
    if (removed_by_source == nullptr || n > 0) return;
    const Offset size = space.n_theta * space.n_radial;
    const Complex* plus = removed_by_source + 2 * pair * size + theta * space.n_radial + p;
    big_h.plus += Lanes::load(plus);
    big_h.minus += Lanes::load(plus + size);
  }

  template <class Lanes>
  LARMOR_INLINE auto nonadiabatic(Lanes lanes, const PhaseSpaceView& space, int pair, int row,
                                  int p) const {
    const int theta = row / space.n_toroidal;
    auto big_h =
        space.nonadiabatic(Contiguous<Lanes>{row * space.n_radial + p}, h, fields, pair, theta);
    add_removed(lanes, space, pair, theta, row % space.n_toroidal, p, big_h);
    return big_h;
  }
};

}  // namespace larmor
