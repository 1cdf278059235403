#pragma once

#include "equation/state/perturbation.hpp"

namespace larmor {

// out = H = h + (z/T)χ of a batch, for the ranks that hold the rest of its block.
struct ExportPairs {
  PhaseSpaceView space;
  Perturbation state;
  Batch batch;
  StatePointer out;  // [velocity in the batch][point]

  Extent extent() const { return {space.n_radial, space.n_rows(), batch.count}; }
  Precision precision() const { return out.precision(); }

  template <class Lanes>
  LARMOR_INLINE void operator()(Lanes lanes, int p, int row, int pair_in_batch) const {
    space.store(lanes, out, pair_in_batch, row * space.n_radial + p,
                state.nonadiabatic(lanes, space, batch.first + pair_in_batch, row, p));
  }
};

// out = base + M·H, where M is block diagonal in velocity and the same for every (kx, ky).
struct MixVelocities {
  static constexpr bool walks = true;
  static constexpr int tile = 4;  // pairs of results held in registers at once

  // How one pair of results depends on one pair of values.
  struct alignas(16) Coupling {
    Both<double> from_plus;
    Both<double> from_minus;
  };

  PhaseSpaceView space;
  Perturbation state;
  Batch batch;
  int block;                  // pairs in one
  const Coupling* couplings;  // [θ][pair of values, of all ranks][tile in its block][tile]
  StatePointer before;        // H of the pairs that other ranks hold in the first block
  StatePointer after;         // and in the last; null if there are none in either
  StatePointer base;          // [velocity in the batch][point], as is `out`
  StatePointer out;

  LARMOR_INLINE int tiles() const { return (block + tile - 1) / tile; }
  LARMOR_INLINE int block_of(int pair) const { return (space.first_pair + pair) / block; }

  // Tiles vary fastest, so that all but the first find the block in cache.
  Extent extent() const {
    return {space.n_radial, tiles() * space.n_rows(),
            block_of(batch.first + batch.count - 1) - block_of(batch.first) + 1};
  }
  Precision precision() const { return out.precision(); }

  template <class Lanes>
  LARMOR_INLINE void operator()(Lanes lanes, int first_p, int y, int z) const {
    const int row = y / tiles();
    const int first_of_all = (block_of(batch.first) + z) * block;
    const int first = first_of_all - space.first_pair;
    const int first_result = y % tiles() * tile;
    const Offset first_column =
        row / space.n_toroidal * space.n_species * space.pairs_per_species + first_of_all;

    struct Sums {
      Both<typename Lanes::Value> of[tile];
    };
    typename Lanes::template Carried<Sums> carried;
    lanes.clear(carried);
    for (int j = 0; j < block; ++j) {
      const int pair = first + j;
      const bool is_held = before.is_null() || (pair >= 0 && pair < space.n_pairs);
      const Coupling* column = couplings + (first_column + j) * tiles() * tile + first_result;
      lanes.each(first_p, carried, [&](int p, Sums& sums) {
        const Contiguous<Lanes> read{row * space.n_radial + p};
        if (pair >= 0 && pair + 2 < space.n_pairs && j + 2 < block)
          space.prefetch(lanes, state.h, pair + 2, read.index);
        const auto value = is_held ? state.nonadiabatic(lanes, space, pair, row, p)
                                   : space.distribution(read, pair < 0 ? before : after,
                                                        pair < 0 ? j : pair - space.n_pairs);
        LARMOR_UNROLL
        for (int i = 0; i < tile; ++i) {
          const Coupling c = column[i];
          auto& [plus, minus] = sums.of[i];
          plus = plus + c.from_plus.plus * value.plus + c.from_minus.plus * value.minus;
          minus = minus + c.from_plus.minus * value.plus + c.from_minus.minus * value.minus;
        }
      });
    }

    // All loads come before any store, which might alias them.
    const auto in_batch = [&](int i) { return first + first_result + i - batch.first; };
    const auto is_wanted = [&](int i) {
      return first_result + i < block && in_batch(i) >= 0 && in_batch(i) < batch.count;
    };
    LARMOR_UNROLL
    for (int i = 0; i < tile; ++i) {
      if (!is_wanted(i)) continue;
      lanes.each(first_p, carried, [&](int p, Sums& sums) {
        const Contiguous<Lanes> read{row * space.n_radial + p};
        const auto start = space.distribution(read, base, in_batch(i));
        sums.of[i] = {sums.of[i].plus + start.plus, sums.of[i].minus + start.minus};
      });
    }
    LARMOR_UNROLL
    for (int i = 0; i < tile; ++i) {
      if (!is_wanted(i)) continue;
      lanes.each(first_p, carried, [&](int p, const Sums& sums) {
        space.store(lanes, out, in_batch(i), row * space.n_radial + p, sums.of[i]);
      });
    }
  }
};

}  // namespace larmor
