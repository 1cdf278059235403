#pragma once

#include "runtime/device/lanes.hpp"

namespace larmor {

// Four numbers at any address. Unlike memcpy, a store through this cannot change an integer or a
// pointer, so loops keep theirs in registers.
template <class Part>
struct __attribute__((packed)) InMemory {
  using Vector __attribute__((vector_size(4 * sizeof(Part)))) = Part;
  Vector values;
};

// Four values of x at once, with real and imaginary parts in separate vectors. See OneLane.
template <class Stored>
struct SimdLanesOf {
  static constexpr int width = 4;
  using Real = double __attribute__((vector_size(width * sizeof(double))));
  using Value = ComplexOf<Real>;
  using One = OneLaneOf<Stored>;

  // Which x a lane holds. In this order no part of a complex number crosses the middle of a vector
  // as it is loaded or stored, which would be slow.
  static constexpr int x_of(int lane) { return lane % 2 * 2 + lane / 2; }

  static LARMOR_INLINE Real load(const double* address) {
    const Real values = reinterpret_cast<const InMemory<double>*>(address)->values;
    return __builtin_shufflevector(values, values, 0, 2, 1, 3);
  }

  template <class Part>
  static LARMOR_INLINE Value load(const ComplexOf<Part>* address) {
    const auto* halves = reinterpret_cast<const InMemory<Part>*>(address);
    const Real low = __builtin_convertvector(halves[0].values, Real);
    const Real high = __builtin_convertvector(halves[1].values, Real);
    return {evens(low, high), odds(low, high)};
  }

  static LARMOR_INLINE Value load(StatePointer address) { return load(address.as<Stored>()); }

  template <class Array>
  static LARMOR_INLINE auto load_periodic(Array row, int index, int size) {
    if (index >= size) index -= size;
    if (index + width <= size) return load(row + index);
    return gather([&](int x) { return One::load_periodic(row, index + x, size); });
  }

  template <class Array>
  static LARMOR_INLINE auto load_or_zero(Array row, int index, int size) {
    if (index >= 0 && index + width <= size) return load(row + index);
    return gather([&](int x) { return One::load_or_zero(row, index + x, size); });
  }

  template <class Part>
  static LARMOR_INLINE void store(ComplexOf<Part>* address, const Value& value) {
    auto* halves = reinterpret_cast<InMemory<Part>*>(address);
    using Vector = typename InMemory<Part>::Vector;
    halves[0].values = __builtin_convertvector(evens(value.re, value.im), Vector);
    halves[1].values = __builtin_convertvector(odds(value.re, value.im), Vector);
  }

  static LARMOR_INLINE void store(StatePointer address, const Value& value) {
    store(address.as<Stored>(), value);
  }

  template <class Array>
  static LARMOR_INLINE void prefetch(Array address) {
    One::prefetch(address);
  }

  static LARMOR_INLINE Real abs(const Value& z) {
    const Real squared = z.re * z.re + z.im * z.im;
    return Real{sqrt(squared[0]), sqrt(squared[1]), sqrt(squared[2]), sqrt(squared[3])};
  }

  static LARMOR_INLINE Complex total(const Value& z) {
    return {z.re[0] + z.re[1] + z.re[2] + z.re[3], z.im[0] + z.im[1] + z.im[2] + z.im[3]};
  }

  // {a₀, b₀, a₂, b₂} and {a₁, b₁, a₃, b₃}
  static LARMOR_INLINE Real evens(Real a, Real b) {
    return __builtin_shufflevector(a, b, 0, 4, 2, 6);
  }
  static LARMOR_INLINE Real odds(Real a, Real b) {
    return __builtin_shufflevector(a, b, 1, 5, 3, 7);
  }
  static LARMOR_INLINE Value evens(const Value& a, const Value& b) {
    return {evens(a.re, b.re), evens(a.im, b.im)};
  }
  static LARMOR_INLINE Value odds(const Value& a, const Value& b) {
    return {odds(a.re, b.re), odds(a.im, b.im)};
  }

  // Lane j of v[i] changes places with lane i of v[j].
  static LARMOR_INLINE void transpose(Value (&v)[width]) {
    transpose(v[0].re, v[1].re, v[2].re, v[3].re);
    transpose(v[0].im, v[1].im, v[2].im, v[3].im);
  }

 private:
  template <class Entry>
  static LARMOR_INLINE auto gather(Entry entry) {
    return join(entry(x_of(0)), entry(x_of(1)), entry(x_of(2)), entry(x_of(3)));
  }
  static LARMOR_INLINE Real join(double a, double b, double c, double d) {
    return Real{a, b, c, d};
  }
  static LARMOR_INLINE Value join(Complex a, Complex b, Complex c, Complex d) {
    return {join(a.re, b.re, c.re, d.re), join(a.im, b.im, c.im, d.im)};
  }

  static LARMOR_INLINE void transpose(Real& a, Real& b, Real& c, Real& d) {
    const Real even_ab = evens(a, b);
    const Real odd_ab = odds(a, b);
    const Real even_cd = evens(c, d);
    const Real odd_cd = odds(c, d);
    a = __builtin_shufflevector(even_ab, even_cd, 0, 1, 4, 5);
    b = __builtin_shufflevector(odd_ab, odd_cd, 0, 1, 4, 5);
    c = __builtin_shufflevector(even_ab, even_cd, 2, 3, 6, 7);
    d = __builtin_shufflevector(odd_ab, odd_cd, 2, 3, 6, 7);
  }
};

using SimdLanes = SimdLanesOf<double>;

// Consecutive vectors of x that take each step of a kernel's walk together. See OneLane::each.
template <class Stored>
struct SimdStrip : SimdLanesOf<Stored> {
  static constexpr int capacity = 16;  // what the strip carries must stay in the first-level cache

  template <class Sums>
  struct Carried {
    Sums of_vector[capacity];
  };

  int count;

  template <class Sums>
  LARMOR_INLINE void clear(Carried<Sums>& carried) const {
    for (int i = 0; i < count; ++i) carried.of_vector[i] = Sums{};
  }

  template <class Sums, class Step>
  LARMOR_INLINE void each(int first_x, Carried<Sums>& carried, Step step) const {
    for (int i = 0; i < count; ++i) step(first_x + i * SimdLanes::width, carried.of_vector[i]);
  }

  template <class Step>
  LARMOR_INLINE void each(int first_x, Step step) const {
    for (int i = 0; i < count; ++i) step(first_x + i * SimdLanes::width);
  }
};

}  // namespace larmor
