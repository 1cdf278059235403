#pragma once

#include "runtime/device/crew.hpp"

namespace larmor {

inline constexpr int crew_threads = 512;

// The crew of runtime/device/crew.hpp, as a block of threads. A Block has its `thread`'s number,
// sync(), and `shared`, which points to shared_bytes. Tests give it host threads.
template <class Stored, class Block>
class GpuCrew {
 public:
  using Real = Stored;
  using Value = ComplexOf<Real>;

  static constexpr int shared_bytes = largest_crew_inverse * (2 * sizeof(Value) + sizeof(int));

  LARMOR_CREW explicit GpuCrew(Block block) : block_(block) {}

  template <class Body>
  LARMOR_CREW void each(int count, Body body) const {
    for (int i = block_.thread; i < count; i += crew_threads) body(i);
    block_.sync();
  }

  template <class Body>
  LARMOR_CREW void each(int outer, int inner, Body body) const {
    each(outer * inner, [&](int index) { body(index / inner, index % inner); });
  }

  template <class Term>
  LARMOR_CREW Complex sum(int outer, int inner, Term term) const {
    constexpr int groups = 16;
    auto* parts = static_cast<Complex*>(block_.shared);
    parts[block_.thread] = {};
    each(outer, inner, [&](int i, int j) { parts[block_.thread] += term(i, j); });
    each(groups, [&](int group) {
      for (int i = group + groups; i < crew_threads; i += groups) parts[group] += parts[i];
    });
    Complex total{};
    for (int group = 0; group < groups; ++group) total += parts[group];
    block_.sync();
    return total;
  }

  template <class Terms>
  LARMOR_CREW void sum_rows(int rows, int columns, const Value* base, Value* to,
                            Terms terms) const {
    each(rows * columns, [&](int index) {
      Value total = base == nullptr ? Value{} : base[index];
      terms(index / columns, AddToEntry{&total, index % columns});
      to[index] = total;
    });
  }

  LARMOR_CREW void multiply(const CrewProduct<Value>& p) const {
    for (int row = 0; row < p.rows; row += tile_rows) {
      for (int column = 0; column < p.columns; column += tile_columns) {
        multiply_tile(p, row, column);
      }
    }
    block_.sync();
  }

  // Several threads share an entry of y, and neighbouring threads read neighbouring entries of a.
  LARMOR_CREW void apply(const CrewApplication<Value>& p) const {
    const int outputs = p.transposed ? p.columns : p.rows;
    const int inner = p.transposed ? p.rows : p.columns;
    int sharers = p.transposed ? 1 : 4;
    while (sharers < 32 && 2 * sharers * outputs <= crew_threads) sharers *= 2;
    const int at_once = crew_threads / sharers;
    const int share = p.transposed ? block_.thread / at_once : block_.thread % sharers;
    const int own = p.transposed ? block_.thread % at_once : block_.thread / sharers;
    const Offset stride = p.transposed ? p.a.pitch : 1;
    auto* parts = static_cast<Value*>(block_.shared);
    for (int first = 0; first < outputs; first += at_once) {
      if (first + own < outputs) {
        const Value* entries = p.transposed ? &p.a(0, first + own) : &p.a(first + own, 0);
        parts[share * at_once + own] = dot(entries, stride, p.x, share, sharers, inner);
      }
      block_.sync();
      each(smaller(at_once, outputs - first), [&](int i) {
        Value total{};
        for (int k = 0; k < sharers; ++k) total += parts[k * at_once + i];
        store(total, p.factor, p.kept, p.y[first + i]);
      });
    }
  }

  // Gauss-Jordan elimination, with exchanges of rows.
  LARMOR_CREW void invert(int size, Panel<Value> a) const {
    auto* column = static_cast<Value*>(block_.shared);
    Value* row = column + size;
    auto* pivots = reinterpret_cast<int*>(row + size);
    for (int k = 0; k < size; ++k) {
      each(size, [&](int i) { column[i] = a(i, k); });
      int pivot = k;
      Real largest = norm(column[k]);
      for (int i = k + 1; i < size; ++i) {
        const Real candidate = norm(column[i]);
        pivot = candidate > largest ? i : pivot;
        largest = candidate > largest ? candidate : largest;
      }
      const Value reciprocal = (1 / largest) * conj(column[pivot]);
      each(size, [&](int j) {
        row[j] = j == k ? reciprocal : reciprocal * a(pivot, j);
        a(pivot, j) = a(k, j);
        if (j == k) pivots[k] = pivot;
      });
      eliminate(size, a, k, pivot, column, row);
    }
    each(size, [&](int i) {
      for (int k = size - 1; k >= 0; --k) {
        if (pivots[k] == k) continue;
        const Value kept = a(i, k);
        a(i, k) = a(i, pivots[k]);
        a(i, pivots[k]) = kept;
      }
    });
  }

 private:
  // Each thread has 3 × 2 entries of a tile. The usual blocks have 96 rows.
  static constexpr int across = 16;
  static constexpr int down = crew_threads / across;
  static constexpr int tile_rows = 3 * down;
  static constexpr int tile_columns = 2 * across;
  static constexpr int tile_depth = 15;  // odd, for the banks of shared memory
  static_assert((tile_rows + tile_columns) * tile_depth * sizeof(Value) <= shared_bytes);
  static_assert(crew_threads * sizeof(Complex) <= shared_bytes);

  // Loads that a thread has in flight at once.
  static constexpr int in_flight = 32 / sizeof(Real);

  struct AddToEntry {
    Value* total;
    int column;

    LARMOR_CREW void operator()(Complex factor, const Value* from) const {
      *total += factor * from[column];
    }
    LARMOR_CREW void operator()(const double* scales, const Value* from) const {
      *total += scales[column] * from[column];
    }
    LARMOR_CREW void operator()(Complex factor, const double* scales, const Value* from) const {
      *total += factor * (scales[column] * from[column]);
    }
  };

  static LARMOR_CREW Real norm(Value z) { return z.re * z.re + z.im * z.im; }

  static LARMOR_CREW void add_product(Value a, Value b, Value& sum) {
    sum = {sum.re + a.re * b.re - a.im * b.im, sum.im + a.re * b.im + a.im * b.re};
  }

  static LARMOR_CREW void store(Value product, int factor, int kept, Value& to) {
    const Value scaled = static_cast<Real>(factor) * product;
    to = kept == 0 ? scaled : scaled + to;
  }

  // Σ entries[i·stride]·x[i], over i = first, first + step, … below end.
  static LARMOR_CREW Value dot(const Value* entries, Offset stride, const Value* x, int first,
                               int step, int end) {
    Value total{};
    for (; first < end; first += in_flight * step) {
      Value loaded[in_flight];
      LARMOR_UNROLL
      for (int k = 0; k < in_flight; ++k) {
        loaded[k] = first + k * step < end ? entries[(first + k * step) * stride] : Value{};
      }
      LARMOR_UNROLL
      for (int k = 0; k < in_flight; ++k) {
        if (first + k * step < end) add_product(loaded[k], x[first + k * step], total);
      }
    }
    return total;
  }

  LARMOR_CREW void multiply_tile(const CrewProduct<Value>& p, int first_row,
                                 int first_column) const {
    auto* a = static_cast<Value*>(block_.shared);
    Value* b = a + tile_rows * tile_depth;
    const int row = block_.thread / across;
    const int column = block_.thread % across;
    Value sums[3][2] = {};
    for (int first = 0; first < p.inner; first += tile_depth) {
      const int depth = smaller(tile_depth, p.inner - first);
      Value loaded[3];
      LARMOR_UNROLL
      for (int i = 0; i < 3; ++i) {
        const int at = first_row + row + i * down;
        loaded[i] = at < p.rows && column < depth ? p.a(at, first + column) : Value{};
      }
      const int b_row = block_.thread / tile_columns;
      const int b_column = first_column + block_.thread % tile_columns;
      if (b_row < depth) {
        b[block_.thread] = b_column < p.columns ? p.b(first + b_row, b_column) : Value{};
      }
      LARMOR_UNROLL
      for (int i = 0; i < 3; ++i) {
        if (column < depth) a[(row + i * down) * tile_depth + column] = loaded[i];
      }
      block_.sync();
      for (int k = 0; k < depth; ++k) {
        LARMOR_UNROLL
        for (int i = 0; i < 6; ++i) {
          add_product(a[(row + i / 2 * down) * tile_depth + k],
                      b[k * tile_columns + column + i % 2 * across], sums[i / 2][i % 2]);
        }
      }
      block_.sync();
    }
    LARMOR_UNROLL
    for (int i = 0; i < 6; ++i) {
      const int c_row = first_row + row + i / 2 * down;
      const int c_column = first_column + column + i % 2 * across;
      if (c_row < p.rows && c_column < p.columns) {
        store(sums[i / 2][i % 2], p.factor, p.kept, p.c(c_row, c_column));
      }
    }
  }

  // Row k becomes `row`, and the others lose their column k. `column` is from before the exchange.
  LARMOR_CREW void eliminate(int size, Panel<Value> a, int k, int pivot, const Value* column,
                             const Value* row) const {
    constexpr int warp = 32;
    constexpr int warps = crew_threads / warp;
    for (int j = block_.thread % warp; j < size; j += warp) {
      for (int first = block_.thread / warp; first < size; first += in_flight * warps) {
        Value loaded[in_flight];
        LARMOR_UNROLL
        for (int n = 0; n < in_flight; ++n) {
          loaded[n] = first + n * warps < size && j != k ? a(first + n * warps, j) : Value{};
        }
        LARMOR_UNROLL
        for (int n = 0; n < in_flight; ++n) {
          const int i = first + n * warps;
          if (i < size) a(i, j) = i == k ? row[j] : loaded[n] - column[i == pivot ? k : i] * row[j];
        }
      }
    }
    block_.sync();
  }

  Block block_;
};

}  // namespace larmor
