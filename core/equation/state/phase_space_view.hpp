#pragma once

#include "runtime/device/lanes.hpp"

namespace larmor {

// The two velocities (species, ε, ±|ξ|).
struct VelocityPair {
  int species;
  double weight;           // of either member, in the velocity integral
  double energy;           // ε
  double parallel_speed;   // |v∥|
  double gyroradius;       // see Model::gyroradius
  double magnetic_moment;  // ε (1 − ξ²) T/z
  double coupling;         // z/T
  double upwind_speed;     // u |ξ|
  double upwind_weight;    // of the correction that makes upwinding conservative
};

// What belongs to a pair of velocities: `plus` is for ξ > 0.
template <class Value>
struct Both {
  Value plus;
  Value minus;
};

// The gyro-averaged potential χ = even ± odd. The odd part comes from A∥.
template <class Value>
struct Potential {
  Value even;
  Value odd;

  LARMOR_INLINE Both<Value> both() const { return {even + odd, even - odd}; }
};

// φ, A∥ and B∥ at a point. Those that a run lacks are zero.
template <class Value>
struct FieldValues {
  Value phi;
  Value apar;
  Value bpar;
};

// J₀(γ) and 2J₁(γ)/γ of a velocity pair at a point.
template <class Real>
struct GyroAverage {
  Real ring;
  Real disc;
};

// Reads Lanes::width consecutive entries. Kernels substitute readers that wrap round or pad.
template <class Lanes>
struct Contiguous {
  int index;

  template <class Array>
  LARMOR_INLINE auto operator()(Array array) const {
    return Lanes::load(array + index);
  }
};

// Reads radial mode p of the row that starts at `row`, or zero beyond the row's ends.
template <class Lanes>
struct ZeroPadded {
  int row;
  int p;
  int n_radial;

  template <class Array>
  LARMOR_INLINE auto operator()(Array array) const {
    return Lanes::load_or_zero(array + row, p, n_radial);
  }
};

// The arrays' shapes and the gyro-averaging factors, as kernels see them.
//
// A distribution is [velocity][θ][n][p], where pair i holds velocities 2i and 2i + 1. Fields are
// [φ, A∥, B∥][θ][n][p]. A row is one (θ, n).
struct PhaseSpaceView {
  int n_radial;
  int n_toroidal;
  int n_theta;
  int n_points;
  int n_field;
  int n_species;
  int pairs_per_species;
  int first_pair;  // among all ranks' pairs
  int n_pairs;
  const VelocityPair* pairs;
  const double* inverse_field;  // 1/B(θ)
  const double* bessel_zero;    // J₀(γ), [pair][point]
  const double* bessel_disc;    // 2 J₁(γ)/γ, the average over the gyro-orbit's disc

  LARMOR_INLINE int n_rows() const { return n_theta * n_toroidal; }

  // Where a species starts among the pairs held here. Some species may have none.
  LARMOR_INLINE int species_start(int species) const {
    const int start = species * pairs_per_species - first_pair;
    if (start < 0) return 0;
    return start < n_pairs ? start : n_pairs;
  }

  LARMOR_INLINE int row_start(int theta, int n) const {
    return (theta * n_toroidal + n) * n_radial;
  }

  // Entry `index` of an array that has a value for every point.
  template <class Array>
  LARMOR_INLINE Array slice(Array array, int index) const {
    return array + static_cast<Offset>(index) * n_points;
  }

  template <class Read, class Array>
  LARMOR_INLINE auto distribution(Read read, Array h, int pair) const {
    return Both<decltype(read(h))>{read(slice(h, 2 * pair)), read(slice(h, 2 * pair + 1))};
  }

  template <class Lanes, class Array>
  LARMOR_INLINE void store(Lanes /*lanes*/, Array h, int pair, int point,
                           const Both<typename Lanes::Value>& value) const {
    Lanes::store(slice(h, 2 * pair) + point, value.plus);
    Lanes::store(slice(h, 2 * pair + 1) + point, value.minus);
  }

  template <class Lanes, class Array>
  LARMOR_INLINE void prefetch(Lanes /*lanes*/, Array h, int pair, int point) const {
    Lanes::prefetch(slice(h, 2 * pair) + point);
    Lanes::prefetch(slice(h, 2 * pair + 1) + point);
    Lanes::prefetch(slice(bessel_zero, pair) + point);
    if (n_field > 2) Lanes::prefetch(slice(bessel_disc, pair) + point);
  }

  // χ = J₀ (φ − v∥ A∥) + (v⊥²/Ω)(J₁/γ) B∥
  template <class Read>
  LARMOR_INLINE auto potential(Read read, const Complex* fields, int pair, int theta) const {
    const auto ring = read(slice(bessel_zero, pair));
    Potential<decltype(read(fields))> chi{ring * read(fields), {}};
    if (n_field > 1) chi.odd = (-pairs[pair].parallel_speed * ring) * read(slice(fields, 1));
    if (n_field > 2) {
      chi.even +=
          (compression(pair, theta) * read(slice(bessel_disc, pair))) * read(slice(fields, 2));
    }
    return chi;
  }

  // The same in three parts, for a GPU kernel that loads long before it uses.
  template <class Read>
  LARMOR_INLINE auto fields_at(Read read, const Complex* fields) const {
    FieldValues<decltype(read(fields))> values{read(fields), {}, {}};
    if (n_field > 1) values.apar = read(slice(fields, 1));
    if (n_field > 2) values.bpar = read(slice(fields, 2));
    return values;
  }
  template <class Read>
  LARMOR_INLINE auto gyro_average(Read read, int pair) const {
    GyroAverage<decltype(read(bessel_zero))> average{read(slice(bessel_zero, pair)), {}};
    if (n_field > 2) average.disc = read(slice(bessel_disc, pair));
    return average;
  }
  template <class Real, class Value>
  LARMOR_INLINE auto potential(const GyroAverage<Real>& average, const FieldValues<Value>& fields,
                               int pair, int theta) const {
    Potential<Value> chi{average.ring * fields.phi, {}};
    if (n_field > 1) chi.odd = (-pairs[pair].parallel_speed * average.ring) * fields.apar;
    if (n_field > 2) chi.even += (compression(pair, theta) * average.disc) * fields.bpar;
    return chi;
  }

  // The factor of bessel_disc·B∥ in χ.
  LARMOR_INLINE double compression(int pair, int theta) const {
    return pairs[pair].magnetic_moment * inverse_field[theta];
  }

  // H = h + (z/T) χ
  template <class Read>
  LARMOR_INLINE auto nonadiabatic(Read read, StatePointer h, const Complex* fields, int pair,
                                  int theta) const {
    auto result = distribution(read, h, pair);
    const auto chi = potential(read, fields, pair, theta).both();
    result.plus += pairs[pair].coupling * chi.plus;
    result.minus += pairs[pair].coupling * chi.minus;
    return result;
  }
};

}  // namespace larmor
