#pragma once

#include "runtime/device/crew.hpp"

namespace larmor {

// A ShellEquation, as kernels see it. One shell's values are [place][ξ], or [place][ξ][column] for
// several right sides at once.
struct ShellView {
  struct Place {
    int theta;
    int point;
    double inverse_g_theta;
  };

  struct Neighbour {
    Complex phase;
    int place;
  };

  // Between one kind of moment and one value. B has a local part, and one under the upwind filter.
  struct Coupling {
    Complex local;
    double filtered;
    double weight;  // V
  };

  // A species' kinds of moment are the fields, and then its own.
  struct Kinds {
    int count;
    int first_own;  // among the moments at a place
  };

  int n_places;
  int n_xi;
  int n_energy;
  int n_species;
  int n_field;
  int n_moments;  // at a place
  int most_kinds;
  int reach;
  const Place* places;
  const Neighbour* neighbours;  // [place][step]
  const Kinds* kinds;           // [species]
  const double* filter;         // [species][step]
  const double* stencil;        // [shell][step][ξ]
  const Complex* diagonal;      // of A, [shell][place][ξ]
  const double* within;         // taken from A at each place, [θ][shell][ξ][ξ]
  const Coupling* couplings;    // [shell][place][kind][ξ]

  LARMOR_INLINE int n_shells() const { return n_species * n_energy; }
  LARMOR_INLINE int shell_size() const { return n_places * n_xi; }
  LARMOR_INLINE int n_steps() const { return 2 * reach + 1; }
  LARMOR_INLINE int n_kinds(int shell) const { return kinds[shell / n_energy].count; }

  LARMOR_INLINE int block_places() const { return 2 * reach; }
  // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the reach is at least 1
  LARMOR_INLINE int n_blocks() const { return (n_places + block_places() - 1) / block_places(); }
  LARMOR_INLINE int block_start(int block) const {
    return smaller(block * block_places(), n_places);
  }
  LARMOR_INLINE int block_rows(int block) const {
    return (block_start(block + 1) - block_start(block)) * n_xi;
  }

  // Where a Distribution has a shell's value.
  LARMOR_INLINE int in_state(int shell, int place, int xi) const {
    return (shell * n_xi + xi) * n_places + places[place].point;
  }

  // Of a species' moment, among those of all.
  LARMOR_INLINE int moment_row(int species, int place, int kind) const {
    return place * n_moments + (kind < n_field ? kind : kinds[species].first_own + kind - n_field);
  }

  LARMOR_INLINE const Coupling* couplings_at(int shell, int place, int kind) const {
    return couplings + ((Offset{shell} * n_places + place) * most_kinds + kind) * n_xi;
  }

  // visit(factor, step, other) for the entries in a place's row of a stencil along the line, or of
  // its transpose, whose columns are from `first` to `end`. The entry is factor·coefficient[step].
  template <class Visit>
  LARMOR_INLINE void along_line(int place, int first, int end, bool transposed, Visit visit) const {
    for (int step = 0; step < n_steps(); ++step) {
      const Neighbour& next = neighbours[place * n_steps() + step];
      if (next.place < first || next.place >= end) continue;
      if (transposed) {
        visit(places[next.place].inverse_g_theta * conj(next.phase), 2 * reach - step, next.place);
      } else {
        visit(places[place].inverse_g_theta * next.phase, step, next.place);
      }
    }
  }

  // Some of A's streaming: the rows of places `first` to `end`, and the columns of `first_other` to
  // `end_other`.
  struct Stream {
    int shell;
    int first;
    int end;
    int first_other;
    int end_other;
    bool transposed;
  };

  LARMOR_INLINE Stream between(int shell, int block, int other, bool transposed = false) const {
    return {shell,
            block_start(block),
            block_start(block + 1),
            block_start(other),
            block_start(other + 1),
            transposed};
  }

  // to = base + sign·streaming·from. Each array starts at its own first place.
  template <class Crew>
  LARMOR_CREW void stream(Crew crew, const Stream& s, double sign, int columns,
                          const typename Crew::Value* base, const typename Crew::Value* from,
                          typename Crew::Value* to) const {
    const double* own = stencil + s.shell * n_steps() * n_xi;
    if (columns == 1) {
      crew.sum_rows(s.end - s.first, n_xi, base, to, [&](int row, auto add) {
        along_line(s.first + row, s.first_other, s.end_other, s.transposed,
                   [&](Complex factor, int step, int other) {
                     add(sign * factor, own + step * n_xi, from + (other - s.first_other) * n_xi);
                   });
      });
      return;
    }
    crew.sum_rows((s.end - s.first) * n_xi, columns, base, to, [&](int row, auto add) {
      const int xi = row % n_xi;
      along_line(s.first + row / n_xi, s.first_other, s.end_other, s.transposed,
                 [&](Complex factor, int step, int other) {
                   add((sign * own[step * n_xi + xi]) * factor,
                       from + ((other - s.first_other) * n_xi + xi) * columns);
                 });
    });
  }

  // to = base + filter·from, for one column along the whole line.
  template <class Crew>
  LARMOR_CREW void apply_filter(Crew crew, int shell, bool transposed,
                                const typename Crew::Value* base, const typename Crew::Value* from,
                                typename Crew::Value* to) const {
    const double* own = filter + shell / n_energy * n_steps();
    crew.sum_rows(n_places, n_xi, base, to, [&](int place, auto add) {
      along_line(place, 0, n_places, transposed, [&](Complex factor, int step, int other) {
        add(own[step] * factor, from + other * n_xi);
      });
    });
  }
};

// The factors of each shell's A. Only the inverses of the eliminated diagonal blocks are kept,
// since the blocks beside them are sparse.
struct ShellFactors {
  ShellView equation;
  StatePointer inverses;  // [shell][block]

  LARMOR_INLINE Offset block_size() const {
    return Offset{equation.block_rows(0)} * equation.block_rows(0);
  }

  template <class Real>
  LARMOR_INLINE Panel<ComplexOf<Real>> inverse(int shell, int block) const {
    return {inverses.as<Real>() + (shell * equation.n_blocks() + block) * block_size(),
            equation.block_rows(block)};
  }

  // The blocks from `first` to `end` of a solve whose right side is zero before `first_source`.
  struct Sweep {
    int shell;
    int first;
    int first_source;
    int end;
    int columns;
    bool transposed;  // for one column only
  };

  // values ← A⁻¹·values, which start at the first block. `work` has room for one block of them.
  template <class Crew>
  LARMOR_CREW void solve(Crew crew, const Sweep& s, typename Crew::Value* values,
                         typename Crew::Value* work) const {
    const int per_block = equation.block_rows(0) * s.columns;
    const int forward = s.end - s.first_source;
    // Down the line, and then back up it.
    for (int turn = 0; turn < forward + s.end - s.first - 1; ++turn) {
      const bool is_back = turn >= forward;
      const int block = is_back ? s.end - 2 - (turn - forward) : s.first_source + turn;
      const int other = is_back ? block + 1 : block - 1;
      auto* own = values + Offset{block - s.first} * per_block;
      ShellView::Stream part = equation.between(s.shell, block, other, s.transposed);
      if (turn == 0) part.end_other = part.first_other;
      equation.stream(crew, part, -1, s.columns, is_back ? nullptr : own,
                      turn == 0 ? own : own + (other - block) * per_block, work);
      const int rows = equation.block_rows(block);
      const auto matrix = inverse<typename Crew::Real>(s.shell, block);
      if (s.columns == 1) {
        crew.apply({rows, rows, s.transposed, 1, matrix, work, is_back, own});
      } else {
        crew.multiply(
            {rows, s.columns, rows, 1, matrix, {work, s.columns}, is_back, {own, s.columns}});
      }
    }
  }
};

}  // namespace larmor
