#pragma once

#include "equation/collisions/row_window.hpp"
#include "equation/collisions/term_tiles.hpp"
#include "equation/state/state_kernels.hpp"

namespace larmor {

// out = (I − P)H − U·amplitudes. Without h or without amplitudes, that part is left out.
struct FormCollisionSource {
  static constexpr bool walks = true;

  FormNonadiabatic explicit_part;  // (I − P)H: h, or H for the modes whose fields are not in P
  TermTiles responses;
  const Complex* amplitudes;  // [term][point]
  bool implicit_fields;
  int chunks;  // of each species' velocities
  RowWindow window;
  Complex* out;

  Extent extent() const {
    const PhaseSpaceView& space = explicit_part.space;
    return {space.n_radial, window.n_rows, space.n_species * chunks};
  }
  Precision precision() const { return explicit_part.precision(); }

  template <class Lanes>
  LARMOR_INLINE void operator()(Lanes lanes, int first_p, int y, int part) const {
    using Value = typename Lanes::Value;
    struct Amplitudes {
      Value of[TermTiles::slots];
    };
    const PhaseSpaceView& space = explicit_part.space;
    const int row = window.first_row + y;
    const int species = part / chunks;
    const int tiles = amplitudes == nullptr ? 0 : responses.count;
    for (int tile = 0; tile == 0 || tile < tiles; ++tile) {
      typename Lanes::template Carried<Amplitudes> carried;
      lanes.clear(carried);
      lanes.each(first_p, carried, [&](int p, Amplitudes& amplitude) {
        const Contiguous<Lanes> read{row * space.n_radial + p};
        if (tile < tiles) responses.load(space, read, amplitudes, tile, species, amplitude.of);
      });
      const int end = (part + 1) * space.pairs_per_species / chunks;
      for (int pair = part * space.pairs_per_species / chunks; pair < end; ++pair) {
        lanes.each(first_p, carried, [&](int p, const Amplitudes& amplitude) {
          const Contiguous<Lanes> read{row * space.n_radial + p};
          if (!explicit_part.h.is_null() && pair + 2 < end) {
            space.prefetch(lanes, explicit_part.h, pair + 2, read.index);
          }
          Both<Value> sum =
              tile == 0 ? unrestored(read, row, pair) : window.load(lanes, out, pair, row, p);
          if (tile < tiles) {
            const auto average = [&] { return both_bessel_factors(space, read, pair); };
            const double* factors = responses.factors_of(space, tile, pair);
            const auto change = responses.combine(factors, amplitude.of, average).both();
            sum = {sum.plus - change.plus, sum.minus - change.minus};
          }
          window.store(lanes, out, pair, row, p, sum);
        });
      }
    }
  }

 private:
  template <class Lanes>
  LARMOR_INLINE auto unrestored(Contiguous<Lanes> read, int row, int pair) const {
    const PhaseSpaceView& space = explicit_part.space;
    Both<typename Lanes::Value> sum = {};
    if (!explicit_part.h.is_null()) sum = explicit_part.value(read, row, pair);
    if (amplitudes != nullptr && implicit_fields) {
      const auto chi = space.potential(read, amplitudes, pair, row / space.n_toroidal).both();
      sum.plus += space.pairs[pair].coupling * chi.plus;
      sum.minus += space.pairs[pair].coupling * chi.minus;
    }
    return sum;
  }
};

// Solves (I + (k⊥ρ/B)²·R)·x = b in place by back substitution. R is block upper triangular, with
// blocks of order 1 or 2 on its diagonal and nothing beyond them unless `triangular`.
struct SolveShifted {
  static constexpr bool walks = true;

  PhaseSpaceView space;
  const double* scaled_wavenumber;
  int size;  // of R, of which there is one for each θ and block of velocities
  bool triangular;
  const double* reduced;  // [block][θ][entry]
  int chunks;             // of each block, and 1 if triangular
  RowWindow window;
  Complex* x;

  // Entry (i, j) of R is at i·pitch + j. Unless triangular, only three diagonals are stored.
  static LARMOR_INLINE int pitch(int size, bool triangular) { return triangular ? size : 2; }
  static LARMOR_INLINE int entries(int size, bool triangular) {
    return (size - 1) * pitch(size, triangular) + size;
  }

  // For a block of order 2, given row by row. `plus` is the upper unknown.
  template <class Real, class Value>
  static LARMOR_INLINE Both<Value> solve_two(const Real& shift, const double (&block)[4],
                                             const Both<Value>& b) {
    const auto first = 1 + shift * block[0];
    const auto above = shift * block[1];
    const auto below = shift * block[2];
    const auto last = 1 + shift * block[3];
    const auto inverse = 1 / (first * last - above * below);
    return {inverse * (last * b.plus - above * b.minus),
            inverse * (first * b.minus - below * b.plus)};
  }

  Extent extent() const {
    return {space.n_radial, window.n_rows, 2 * space.n_pairs / size * chunks};
  }

  template <class Lanes>
  LARMOR_INLINE void operator()(Lanes lanes, int first_p, int y, int part) const {
    const int block = part / chunks;
    using Real = typename Lanes::Real;
    const int row = window.first_row + y;
    const double* matrix = reduced + Offset{block * space.n_theta + row / space.n_toroidal} *
                                         entries(size, triangular);
    const auto entry = [&](int i, int j) { return matrix[i * pitch(size, triangular) + j]; };
    const auto unknown = [&](int i, int p) { return window.at(x, block * size + i, row, p); };
    const auto remainder = [&](int i, int p, const Real& shift, int solved) {
      constexpr int ahead = 4;
      if (i >= ahead) Lanes::prefetch(unknown(i - ahead, p));
      auto value = Lanes::load(unknown(i, p));
      for (int j = solved; triangular && j < size; ++j)
        value -= (shift * entry(i, j)) * Lanes::load(unknown(j, p));
      return value;
    };

    struct Shift {
      Real value;
    };
    typename Lanes::template Carried<Shift> shifts;
    lanes.each(first_p, shifts, [&](int p, Shift& shift) {
      const Real wavenumber = Lanes::load(scaled_wavenumber + row * space.n_radial + p);
      shift.value = wavenumber * wavenumber;
    });
    // A 2 × 2 block belongs to the chunk that has its second row.
    const int end = (part % chunks + 1) * size / chunks;
    const bool is_cut = end < size && entry(end, end - 1) != 0;
    for (int i = end - (is_cut ? 2 : 1); i >= part % chunks * size / chunks;) {
      const bool alone = i == 0 || entry(i, i - 1) == 0;
      lanes.each(first_p, shifts, [&](int p, const Shift& carried) {
        const Real shift = carried.value;
        const auto lower = remainder(i, p, shift, i + 1);
        if (alone) return Lanes::store(unknown(i, p), (1 / (1 + shift * entry(i, i))) * lower);
        const double two[4] = {entry(i - 1, i - 1), entry(i - 1, i), entry(i, i - 1), entry(i, i)};
        const auto solution = solve_two(
            shift, two, Both<typename Lanes::Value>{remainder(i - 1, p, shift, i + 1), lower});
        Lanes::store(unknown(i, p), solution.minus);
        Lanes::store(unknown(i - 1, p), solution.plus);
      });
      i -= alone ? 1 : 2;
    }
  }
};

// moments = Vᵀ·y
struct ProjectOntoTerms {
  static constexpr bool walks = true;

  PhaseSpaceView space;
  TermTiles tiles;
  const double* density;  // [θ][species]
  const double* charge;   // [species]
  bool implicit_fields;
  RowWindow window;
  const Complex* y;
  int rank;
  int chunks;        // of each species' velocities
  Complex* moments;  // [chunk][term][point]

  Extent extent() const {
    return {space.n_radial, window.n_rows, (tiles.count > 0 ? tiles.count : 1) * chunks};
  }

  template <class Lanes>
  LARMOR_INLINE void operator()(Lanes lanes, int first_p, int row_in_window, int z) const {
    const int tile = z / chunks;
    const int chunk = z % chunks;
    Complex* own = space.slice(moments, chunk * rank);
    const int row = window.first_row + row_in_window;
    const int theta = row / space.n_toroidal;
    typename Lanes::template Carried<Sums<Lanes>> carried;
    lanes.clear(carried);
    for (int s = 0; s < space.n_species; ++s) {
      const double local_density = density[theta * space.n_species + s];
      const int end = (s * chunks + chunk + 1) * space.pairs_per_species / chunks;
      for (int pair = (s * chunks + chunk) * space.pairs_per_species / chunks; pair < end; ++pair) {
        const double weight = space.pairs[pair].weight * local_density * charge[s];
        lanes.each(first_p, carried, [&](int p, Sums<Lanes>& sums) {
          add_pair(lanes, tile, pair, weight, theta, row, p, sums);
        });
      }
      lanes.each(first_p, carried, [&](int p, Sums<Lanes>& sums) {
        Complex* point = own + row * space.n_radial + p;
        LARMOR_UNROLL
        for (int slot = 0; slot < TermTiles::slots; ++slot) {
          const int term = tiles.term(space, tile, s, slot);
          if (term >= 0) Lanes::store(space.slice(point, term), local_density * sums.terms[slot]);
          sums.terms[slot] = typename Lanes::Value{};
        }
      });
    }
    if (!implicit_fields || tile > 0) return;
    lanes.each(first_p, carried, [&](int p, const Sums<Lanes>& sums) {
      Complex* point = own + row * space.n_radial + p;
      LARMOR_UNROLL
      for (int f = 0; f < 3; ++f) {
        if (f < space.n_field) Lanes::store(space.slice(point, f), sums.sources[f]);
      }
    });
  }

 private:
  template <class Lanes>
  using Sums = TermSums<typename Lanes::Value>;

  template <class Lanes>
  LARMOR_INLINE void add_pair(Lanes lanes, int tile, int pair, double weight, int theta, int row,
                              int p, Sums<Lanes>& sums) const {
    const Contiguous<Lanes> read{row * space.n_radial + p};
    if (pair + 2 < space.n_pairs) {
      Lanes::prefetch(window.at(y, 2 * pair + 4, row, p));
      Lanes::prefetch(window.at(y, 2 * pair + 5, row, p));
      Lanes::prefetch(space.slice(space.bessel_zero, pair + 2) + read.index);
    }
    const auto both = window.load(lanes, y, pair, row, p);
    const auto average = both_bessel_factors(space, read, pair);
    sums.add_sources(space, pair, theta, weight, average, both);
    if (tile >= tiles.count) return;
    sums.add_terms(tiles, tiles.factors_of(space, tile, pair), average, both);
  }
};

// moments = the sum of their chunks
struct SumProjections {
  PhaseSpaceView space;
  RowWindow window;
  int rank;
  int chunks;
  const Complex* parts;
  Complex* moments;

  Extent extent() const { return {space.n_radial, window.n_rows, rank}; }

  template <class Lanes>
  LARMOR_INLINE void operator()(Lanes /*lanes*/, int p, int y, int term) const {
    const Contiguous<Lanes> read{(window.first_row + y) * space.n_radial + p};
    typename Lanes::Value sum = {};
    for (int chunk = 0; chunk < chunks; ++chunk)
      sum += read(space.slice(parts, chunk * rank + term));
    Lanes::store(space.slice(moments, term) + read.index, sum);
  }
};

// A real square matrix for each point, with two columns in each complex number:
// [column / 2][row][point].
struct PointMatrices {
  int order;
  Complex* entries;

  LARMOR_INLINE Complex* column_pair(const PhaseSpaceView& space, int row, int column) const {
    return space.slice(entries, column / 2 * order + row);
  }
};

// Replaces −G = −Vᵀ·M⁻¹·U by Woodbury's (I + w·G)⁻¹·w. Gauss-Jordan, with rows scaled and pivoted.
struct InvertCapacitance {
  PhaseSpaceView space;
  PointMatrices matrices;
  const double* const* weights;  // for each term, w at every point
  Complex* scratch;              // [term][point]

  Extent extent() const { return {space.n_radial, space.n_rows(), 1}; }

  LARMOR_INLINE void operator()(OneLane /*lanes*/, int p, int row, int /*z*/) const {
    const int point = row * space.n_radial + p;
    const int order = matrices.order;
    const auto at = [&](int i, int j) -> double& {
      Complex& both = matrices.column_pair(space, i, j)[point];
      return j % 2 == 0 ? both.re : both.im;
    };
    const auto exchange = [](double& a, double& b) {
      const double first = a;
      a = b;
      b = first;
    };
    const auto column_scale = [&](int i) -> double& { return space.slice(scratch, i)[point].re; };
    const auto pivot_row = [&](int i) -> double& { return space.slice(scratch, i)[point].im; };

    for (int i = 0; i < order; ++i) {
      const double weight = weights[i][point];
      double largest = 1;
      for (int j = 0; j < order; ++j) largest = fmax(largest, fabs(weight * at(i, j)));
      for (int j = 0; j < order; ++j) at(i, j) = ((i == j ? 1 : 0) - weight * at(i, j)) / largest;
      column_scale(i) = weight / largest;
    }
    for (int k = 0; k < order; ++k) {
      int best = k;
      for (int i = k + 1; i < order; ++i) {
        if (fabs(at(i, k)) > fabs(at(best, k))) best = i;
      }
      pivot_row(k) = best;
      const double inverse = 1 / at(best, k);
      at(best, k) = 1;
      for (int j = 0; j < order; ++j) {
        exchange(at(k, j), at(best, j));
        at(k, j) *= inverse;
      }
      for (int i = 0; i < order; ++i) {
        const double factor = at(i, k);
        if (i == k || factor == 0) continue;
        at(i, k) = 0;
        for (int j = 0; j < order; j += 2) {
          matrices.column_pair(space, i, j)[point] -=
              factor * matrices.column_pair(space, k, j)[point];
        }
      }
    }
    for (int k = order - 1; k >= 0; --k) {
      const int other = static_cast<int>(pivot_row(k));
      for (int i = 0; other != k && i < order; ++i) exchange(at(i, k), at(i, other));
    }
    for (int i = 0; i < order; ++i) {
      for (int j = 0; j < order; ++j) at(i, j) *= column_scale(j);
    }
  }
};

// amplitudes = (I + w·G)⁻¹·w·moments
struct ApplyCapacitance {
  static constexpr int tile = 8;  // rows at once, to share the loads of the moments

  PhaseSpaceView space;
  PointMatrices matrices;
  RowWindow window;
  const Complex* moments;
  Complex* amplitudes;

  Extent extent() const {
    return {space.n_radial, window.n_rows, (matrices.order + tile - 1) / tile};
  }

  template <class Lanes>
  LARMOR_INLINE void operator()(Lanes /*lanes*/, int p, int y, int z) const {
    const int row = window.first_row + y;
    using Value = typename Lanes::Value;
    const Contiguous<Lanes> read{row * space.n_radial + p};
    Value sums[tile] = {};
    for (int j = 0; j < matrices.order; j += 2) {
      const Value first = read(space.slice(moments, j));
      const Value second = j + 1 < matrices.order ? read(space.slice(moments, j + 1)) : Value{};
      LARMOR_UNROLL
      for (int i = 0; i < tile; ++i) {
        if (z * tile + i >= matrices.order) continue;
        const Value entries = read(matrices.column_pair(space, z * tile + i, j));
        sums[i] += entries.re * first + entries.im * second;
      }
    }
    LARMOR_UNROLL
    for (int i = 0; i < tile; ++i) {
      const int term = z * tile + i;
      if (term < matrices.order) Lanes::store(space.slice(amplitudes, term) + read.index, sums[i]);
    }
  }
};

// out = (I − P)·(I − P − Δt·C/2)⁻¹·source
struct ApplyDensePropagator {
  PhaseSpaceView space;
  const double* propagators;  // [row][velocity][velocity′][p]
  RowWindow window;
  const Complex* source;
  Complex* out;

  Extent extent() const { return {space.n_radial, space.n_pairs, window.n_rows}; }

  template <class Lanes>
  LARMOR_INLINE void operator()(Lanes lanes, int p, int pair, int z) const {
    const int row = window.first_row + z;
    const Offset size = 2 * space.n_pairs;
    const double* plus = propagators + (row * size + 2 * pair) * size * space.n_radial + p;
    const double* minus = plus + size * space.n_radial;
    Both<typename Lanes::Value> sum = {};
    for (int j = 0; j < size; ++j) {
      const auto value = Lanes::load(window.at(source, j, row, p));
      sum.plus += Lanes::load(plus + j * space.n_radial) * value;
      sum.minus += Lanes::load(minus + j * space.n_radial) * value;
    }
    window.store(lanes, out, pair, row, p, sum);
  }
};

// With y = (H + H′)/2, the new h is h + 2(I − P)·(y − H).
struct FinishCollisions {
  FormNonadiabatic explicit_part;  // its `out` is h
  RowWindow window;
  const Complex* y;
  const Complex* fields_of_y;  // null if y already holds (I − P)·y

  Extent extent() const { return {window.n_radial, window.n_rows, explicit_part.space.n_pairs}; }
  Precision precision() const { return explicit_part.precision(); }

  template <class Lanes>
  LARMOR_INLINE void operator()(Lanes lanes, int p, int row_in_window, int pair) const {
    const int row = window.first_row + row_in_window;
    const PhaseSpaceView& space = explicit_part.space;
    const Contiguous<Lanes> read{row * space.n_radial + p};
    auto sum = window.load(lanes, y, pair, row, p);
    if (fields_of_y != nullptr) {
      const auto chi = space.potential(read, fields_of_y, pair, row / space.n_toroidal).both();
      sum.plus -= space.pairs[pair].coupling * chi.plus;
      sum.minus -= space.pairs[pair].coupling * chi.minus;
    }
    const auto h = space.distribution(read, explicit_part.h, pair);
    const auto before = explicit_part.value(read, row, pair);
    space.store(
        lanes, explicit_part.out, pair, read.index,
        {h.plus + 2.0 * (sum.plus - before.plus), h.minus + 2.0 * (sum.minus - before.minus)});
  }
};

}  // namespace larmor
