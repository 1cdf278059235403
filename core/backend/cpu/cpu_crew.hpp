#pragma once

#include <algorithm>

#include "runtime/device/crew.hpp"
#include "runtime/support/complex_algebra.hpp"

namespace larmor {

// The crew of runtime/device/crew.hpp, as one thread.
template <class Stored>
struct CpuCrew {
  using Real = Stored;
  using Value = ComplexOf<Real>;

  template <class Body>
  static void each(int count, Body body) {
    for (int i = 0; i < count; ++i) body(i);
  }

  template <class Body>
  static void each(int outer, int inner, Body body) {
    for (int i = 0; i < outer; ++i) {
      for (int j = 0; j < inner; ++j) body(i, j);
    }
  }

  template <class Term>
  static Complex sum(int outer, int inner, Term term) {
    Complex total{};
    each(outer, inner, [&](int i, int j) { total += term(i, j); });
    return total;
  }

  template <class Terms>
  static void sum_rows(int rows, int columns, const Value* base, Value* to, Terms terms) {
    for (int i = 0; i < rows; ++i) {
      Value* row = to + Offset{i} * columns;
      if (base == nullptr) {
        std::fill_n(row, columns, Value{});
      } else if (base != to) {
        std::copy_n(base + Offset{i} * columns, columns, row);
      }
      terms(i, AddToRow{row, columns});
    }
  }

  static void multiply(const CrewProduct<Value>& p) {
    multiply_complex<Real>(p.rows, p.columns, p.inner, static_cast<Real>(p.factor), blas(p.a),
                           blas(p.b), static_cast<Real>(p.kept), blas(p.c));
  }

  static void apply(const CrewApplication<Value>& p) {
    apply_complex<Real>(p.rows, p.columns, p.transposed, static_cast<Real>(p.factor), blas(p.a),
                        reinterpret_cast<const std::complex<Real>*>(p.x), static_cast<Real>(p.kept),
                        reinterpret_cast<std::complex<Real>*>(p.y));
  }

  static void invert(int size, Panel<Value> a) { invert_in_place(size, blas(a)); }

 private:
  static ComplexRows<Real> blas(Panel<Value> panel) {
    return {reinterpret_cast<std::complex<Real>*>(panel.values), static_cast<int>(panel.pitch)};
  }

  // Written in parts, so that it is vectorised.
  struct AddToRow {
    Value* row;
    int columns;

    void operator()(Complex factor, const Value* from) const {
      const auto* source = reinterpret_cast<const Real*>(from);
      auto* target = reinterpret_cast<Real*>(row);
      const auto re = static_cast<Real>(factor.re);
      const auto im = static_cast<Real>(factor.im);
#pragma omp simd
      for (int i = 0; i < 2 * columns; ++i) target[i] += re * source[i];
      if (im == 0) return;
#pragma omp simd
      for (int i = 0; i < 2 * columns; i += 2) {
        target[i] -= im * source[i + 1];
        target[i + 1] += im * source[i];
      }
    }

    void operator()(const double* scales, const Value* from) const {
      const auto* source = reinterpret_cast<const Real*>(from);
      auto* target = reinterpret_cast<Real*>(row);
#pragma omp simd
      for (int i = 0; i < columns; ++i) {
        target[2 * i] += static_cast<Real>(scales[i]) * source[2 * i];
        target[2 * i + 1] += static_cast<Real>(scales[i]) * source[2 * i + 1];
      }
    }

    void operator()(Complex factor, const double* scales, const Value* from) const {
      const auto* source = reinterpret_cast<const Real*>(from);
      auto* target = reinterpret_cast<Real*>(row);
      const Value rounded = complex_cast<Real>(factor);
#pragma omp simd
      for (int i = 0; i < columns; ++i) {
        const auto scale = static_cast<Real>(scales[i]);
        target[2 * i] += scale * (rounded.re * source[2 * i] - rounded.im * source[2 * i + 1]);
        target[2 * i + 1] += scale * (rounded.re * source[2 * i + 1] + rounded.im * source[2 * i]);
      }
    }
  };
};

}  // namespace larmor
