#pragma once

#include "equation/state/phase_space_view.hpp"

namespace larmor {

// The low-rank part of the implicit matrix is U·diag(w)·Vᵀ, with a column of U and of V for each
// term. The fields' terms come first. Kernels take the restoring terms that touch a species a tile
// at a time: the three kinds, for three other species.
struct TermTiles {
  static constexpr int partners = 3;
  static constexpr int slots = 3 * partners;  // kind·partners + partner, as in RestoringTerm

  int count;
  bool finite_gyroradius;
  const int* terms;       // [tile][species][slot]; negative where there is none
  const double* factors;  // [tile][pair][slot], for ξ > 0 and without the Bessel factor

  LARMOR_INLINE int term(const PhaseSpaceView& space, int tile, int species, int slot) const {
    return tile < count ? terms[(tile * space.n_species + species) * slots + slot] : -1;
  }
  LARMOR_INLINE const double* factors_of(const PhaseSpaceView& space, int tile, int pair) const {
    return factors + (tile * space.n_pairs + pair) * slots;
  }

  template <class Read, class Value>
  LARMOR_INLINE void load(const PhaseSpaceView& space, Read read, const Complex* amplitudes,
                          int tile, int species, Value (&values)[slots]) const {
    LARMOR_UNROLL
    for (int slot = 0; slot < slots; ++slot) {
      const int index = term(space, tile, species, slot);
      values[slot] = index >= 0 ? read(space.slice(amplitudes, index)) : Value{};
    }
  }

  // A pair's entries of U·amplitudes, from its own factors. average() gives its GyroAverage.
  template <class Value, class Average>
  LARMOR_INLINE auto combine(const double* own, const Value (&amplitudes)[slots],
                             Average average) const {
    Value kinds[3] = {};
    LARMOR_UNROLL
    for (int slot = 0; slot < slots; ++slot) kinds[slot / partners] += own[slot] * amplitudes[slot];
    if (!finite_gyroradius) return Potential<Value>{kinds[1], kinds[0]};
    const auto bessel = average();
    return Potential<Value>{bessel.ring * kinds[1] + bessel.disc * kinds[2],
                            bessel.ring * kinds[0]};
  }
};

// Entries of Vᵀ·y, as they are summed over the velocity pairs.
template <class Value>
struct TermSums {
  Value sources[3];               // of the fields
  Value terms[TermTiles::slots];  // of one species

  template <class Real>
  LARMOR_INLINE void add_sources(const PhaseSpaceView& space, int pair, int theta, double weight,
                                 const GyroAverage<Real>& average, const Both<Value>& y) {
    sources[0] += weight * (average.ring * (y.plus + y.minus));
    sources[1] -= (weight * space.pairs[pair].parallel_speed) * (average.ring * (y.plus - y.minus));
    sources[2] += (weight * space.compression(pair, theta)) * (average.disc * (y.plus + y.minus));
  }

  template <class Real>
  LARMOR_INLINE void add_terms(const TermTiles& tiles, const double* factors,
                               const GyroAverage<Real>& average, const Both<Value>& y) {
    const Value even = y.plus + y.minus;
    const Value odd = y.plus - y.minus;
    const Value kinds[3] = {tiles.finite_gyroradius ? average.ring * odd : odd,
                            tiles.finite_gyroradius ? average.ring * even : even,
                            average.disc * even};
    LARMOR_UNROLL
    for (int slot = 0; slot < TermTiles::slots; ++slot) {
      terms[slot] += factors[slot] * kinds[slot / TermTiles::partners];
    }
  }
};

template <class Read>
LARMOR_INLINE auto both_bessel_factors(const PhaseSpaceView& space, Read read, int pair) {
  return GyroAverage<decltype(read(space.bessel_zero))>{read(space.slice(space.bessel_zero, pair)),
                                                        read(space.slice(space.bessel_disc, pair))};
}

}  // namespace larmor
