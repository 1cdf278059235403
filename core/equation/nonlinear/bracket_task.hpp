#pragma once

#include "equation/state/stage_update.hpp"

namespace larmor {

// A GPU has a few planes, each one θ of a velocity or a pair, under way at once. Up to this size
// they stay in an H200's L2 cache.
inline constexpr Offset gpu_cached_plane_bytes = 16 << 20;

// For a batch of velocity pairs at some θ: add strength·(∂h/∂x ∂χ/∂y − ∂h/∂y ∂χ/∂x) to the linear
// terms, and give the sum to the stage update. x and y have period 2π.
struct BracketTask {
  PhaseSpaceView space;
  StatePointer h;
  const Complex* fields;
  int first_pair;
  int n_pairs;
  int first_theta;
  int n_theta;
  StatePointer linear_terms;  // [velocity in the batch][point]; null for none
  double strength;
  double zonal_strength;  // for n = 0, where the lowest and the constant radial mode get nothing
  StageUpdate update;

  LARMOR_INLINE double strength_at(int n, int p) const {
    if (n > 0) return strength;
    return p == 0 || p == space.n_radial / 2 ? 0 : zonal_strength;
  }

  // Where point 0 of a velocity of the batch is in `linear_terms`, and in a whole distribution.
  LARMOR_INLINE Offset in_batch(int velocity) const {
    return static_cast<Offset>(velocity) * space.n_points;
  }
  LARMOR_INLINE Offset in_state(int velocity) const { return in_batch(2 * first_pair + velocity); }
};

}  // namespace larmor
