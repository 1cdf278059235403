#pragma once

#include "equation/collisions/term_tiles.hpp"

namespace larmor {

// All velocities of one species at so many consecutive points of one θ, as they lie in a block's
// shared memory. Each warp has eight velocity pairs.
template <int Points>
struct TileShape {
  static constexpr int warp_size = 32;
  static constexpr int pairs_per_warp = 8;
  static constexpr int points = Points;
  static constexpr int pitch = Points + 1;  // so that the products' loads hit different banks

  // A thread's entries of a product. Those of lane 4i + k belong to its warp's pair i.
  static constexpr int entries = Points / 4;
  using Product = Both<Complex>[entries];
  static LARMOR_INLINE int column_of(int thread, int entry) {
    return entry / 2 * 8 + thread % 4 * 2 + entry % 2;
  }

  int n_pairs;
  int term_tiles;

  static LARMOR_INLINE TileShape of(const PhaseSpaceView& space) {
    return {space.pairs_per_species,
            (space.n_species + TermTiles::partners - 1) / TermTiles::partners};
  }

  LARMOR_INLINE int warps() const { return (n_pairs + pairs_per_warp - 1) / pairs_per_warp; }
  LARMOR_INLINE int threads() const { return warps() * warp_size; }

  // After the values come TileBlock's inbox, and copies of the small tables, which the matrices
  // would sweep from the nearest cache. Each place counts doubles.
  LARMOR_INLINE int inbox_place() const { return 4 * pairs_per_warp * warps() * pitch; }
  LARMOR_INLINE int shifts_place() const { return inbox_place() + 4 * threads(); }
  LARMOR_INLINE int pairs_place() const { return shifts_place() + Points; }
  LARMOR_INLINE int factors_place() const {
    return pairs_place() + n_pairs * static_cast<int>(sizeof(VelocityPair) / sizeof(double));
  }
  LARMOR_INLINE int bytes() const {
    return (factors_place() + term_tiles * n_pairs * TermTiles::slots) *
           static_cast<int>(sizeof(double));
  }

  // How many tiles there are along the points, θ and the species.
  static LARMOR_INLINE Extent tiles(const PhaseSpaceView& space) {
    return {(space.n_radial * space.n_toroidal + Points - 1) / Points, space.n_theta,
            space.n_species};
  }
};

}  // namespace larmor
