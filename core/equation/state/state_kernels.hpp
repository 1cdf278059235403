#pragma once

#include "equation/state/phase_space_view.hpp"

namespace larmor {

// J₀(γ) and 2J₁(γ)/γ, where γ = |(k⊥ρ/B)·gyroradius|.
struct TabulateBessel {
  PhaseSpaceView space;
  const double* scaled_wavenumber;
  double* bessel_zero;
  double* bessel_disc;

  Extent extent() const { return {space.n_points, 1, space.n_pairs}; }

  LARMOR_INLINE void operator()(OneLane /*lanes*/, int point, int /*y*/, int pair) const {
    const double argument = fabs(scaled_wavenumber[point] * space.pairs[pair].gyroradius);
    space.slice(bessel_zero, pair)[point] = j0(argument);
    space.slice(bessel_disc, pair)[point] = argument > 0 ? 2 * j1(argument) / argument : 1;
  }
};

// H = h + (z/T)χ for the first `n_modes` toroidal modes, and h for the rest.
struct FormNonadiabatic {
  PhaseSpaceView space;
  StatePointer h;
  const Complex* fields;
  int n_modes;
  StatePointer out;

  Extent extent() const { return {space.n_radial, space.n_rows(), space.n_pairs}; }
  Precision precision() const { return h.precision(); }

  template <class Lanes>
  LARMOR_INLINE auto value(Contiguous<Lanes> read, int row, int pair) const {
    return row % space.n_toroidal < n_modes
               ? space.nonadiabatic(read, h, fields, pair, row / space.n_toroidal)
               : space.distribution(read, h, pair);
  }

  template <class Lanes>
  LARMOR_INLINE void operator()(Lanes lanes, int p, int row, int pair) const {
    const Contiguous<Lanes> read{row * space.n_radial + p};
    space.store(lanes, out, pair, read.index, value(read, row, pair));
  }
};

// Puts the newest fields in place of the oldest of three, and gives |error| + i·|field|, where
//
//     error = newest − (3·last − 3·before_last + oldest)
//
// is that of extrapolating from those three.
struct RecordFields {
  PhaseSpaceView space;
  const Complex* newest;
  const Complex* last;
  const Complex* before_last;
  Complex* oldest;
  Complex* norms;

  Extent extent() const { return {space.n_radial, space.n_rows(), space.n_field}; }

  template <class Lanes>
  LARMOR_INLINE void operator()(Lanes /*lanes*/, int p, int row, int field) const {
    const Contiguous<Lanes> read{row * space.n_radial + p};
    const auto value = read(space.slice(newest, field));
    const auto expected =
        3.0 * (read(space.slice(last, field)) - read(space.slice(before_last, field))) +
        read(space.slice(oldest, field));
    Lanes::store(space.slice(oldest, field) + read.index, value);
    Lanes::store(space.slice(norms, field) + read.index,
                 typename Lanes::Value{Lanes::abs(value - expected), Lanes::abs(value)});
  }
};

}  // namespace larmor
