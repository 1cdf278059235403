#pragma once

#include "runtime/device/crew.hpp"

namespace larmor {

// A matrix of square tiles, which is zero beyond `reach` tiles from its diagonal. Its factors L·U
// take its place, with the inverses of L's diagonal tiles, and without U's, which are identities.
struct BandView {
  int order;
  int tile;
  int reach;
  StatePointer entries;  // each row from its first tile

  LARMOR_INLINE int n_tiles() const { return (order + tile - 1) / tile; }
  LARMOR_INLINE int start(int k) const { return smaller(larger(k, 0) * tile, order); }
  LARMOR_INLINE int rows(int k) const { return start(k + 1) - start(k); }
  LARMOR_INLINE int before(int k) const { return start(k) - start(k - reach); }
  LARMOR_INLINE int after(int k) const { return start(k + reach + 1) - start(k + 1); }
  LARMOR_INLINE Offset pitch() const { return start(2 * reach + 1); }

  // Tile (k, j), and those that follow it in the row.
  template <class Real>
  LARMOR_INLINE Panel<ComplexOf<Real>> at(int k, int j) const {
    return {entries.as<Real>() + start(k) * pitch() + start(j) - start(k - reach), pitch()};
  }
};

// D ← D⁻¹ for tile (k, k), and then U(k, j) = D⁻¹·A(k, j).
struct InvertBandPivot {
  BandView band;
  int k;
  StatePointer work;  // one row of tiles

  static int items() { return 1; }
  Precision precision() const { return work.precision(); }

  template <class Crew>
  LARMOR_CREW void operator()(Crew crew, int /*item*/) const {
    using Real = typename Crew::Real;
    const int rows = band.rows(k);
    const int columns = band.after(k);
    crew.invert(rows, band.at<Real>(k, k));
    if (columns == 0) return;
    const auto upper = band.at<Real>(k, k + 1);
    const Panel<typename Crew::Value> copy{work.as<Real>(), columns};
    crew.each(rows, columns, [&](int i, int j) { copy(i, j) = upper(i, j); });
    crew.multiply({rows, columns, rows, 1, band.at<Real>(k, k), copy, 0, upper});
  }
};

// A(i, j) −= A(i, k)·U(k, j), for the rows of tiles below k.
struct EliminateBandRows {
  BandView band;
  int k;

  int items() const { return smaller(band.reach, band.n_tiles() - k - 1); }
  Precision precision() const { return band.entries.precision(); }

  template <class Crew>
  LARMOR_CREW void operator()(Crew crew, int item) const {
    using Real = typename Crew::Real;
    const int i = k + 1 + item;
    crew.multiply({band.rows(i), band.after(k), band.rows(k), -1, band.at<Real>(i, k),
                   band.at<Real>(k, k + 1), 1, band.at<Real>(i, k + 1)});
  }
};

// x ← (L·U)⁻¹·x, or the same with the transpose.
struct SolveBand {
  BandView band;
  bool transposed;
  StatePointer x;
  StatePointer work;  // one tile's rows

  static int items() { return 1; }
  Precision precision() const { return x.precision(); }

  template <class Crew>
  LARMOR_CREW void operator()(Crew crew, int /*item*/) const {
    const int count = band.n_tiles();
    if (transposed) {
      for (int k = 0; k < count; ++k) subtract(crew, k, k + 1, band.after(k));
      for (int k = count - 1; k >= 0; --k) {
        divide(crew, k);
        subtract(crew, k, k - band.reach, band.before(k));
      }
      return;
    }
    for (int k = 0; k < count; ++k) {
      subtract(crew, k, k - band.reach, band.before(k));
      divide(crew, k);
    }
    for (int k = count - 1; k >= 0; --k) subtract(crew, k, k + 1, band.after(k));
  }

  // With so many columns of row k, from tile j on.
  template <class Crew>
  LARMOR_CREW void subtract(Crew crew, int k, int j, int columns) const {
    using Real = typename Crew::Real;
    if (columns == 0) return;
    auto* own = x.as<Real>() + band.start(k);
    auto* others = x.as<Real>() + band.start(j);
    crew.apply({band.rows(k), columns, transposed, -1, band.at<Real>(k, j),
                transposed ? own : others, 1, transposed ? others : own});
  }

  template <class Crew>
  LARMOR_CREW void divide(Crew crew, int k) const {
    using Real = typename Crew::Real;
    auto* own = x.as<Real>() + band.start(k);
    crew.each(band.rows(k), [&](int i) { work.as<Real>()[i] = own[i]; });
    crew.apply(
        {band.rows(k), band.rows(k), transposed, 1, band.at<Real>(k, k), work.as<Real>(), 0, own});
  }
};

}  // namespace larmor
