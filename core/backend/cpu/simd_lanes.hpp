#pragma once

#include <cstring>

#include "device/lanes.hpp"

namespace larmor {

// Four values of x at once, with real and imaginary parts in separate vectors. See OneLane.
template <class Stored>
struct SimdLanesOf {
  static constexpr int width = 4;
  using Real = double __attribute__((vector_size(width * sizeof(double))));
  using Value = ComplexOf<Real>;
  using One = OneLaneOf<Stored>;

  static LARMOR_INLINE Real load(const double* address) {
    Real value;
    std::memcpy(&value, address, sizeof value);
    return value;
  }

  static LARMOR_INLINE Value load(const Complex* address) {
    const Real low = load(&address[0].re);
    const Real high = load(&address[2].re);
    return {__builtin_shufflevector(low, high, 0, 2, 4, 6),
            __builtin_shufflevector(low, high, 1, 3, 5, 7)};
  }

  static LARMOR_INLINE Value load(const ComplexOf<float>* address) {
    Floats both;
    std::memcpy(&both, address, sizeof both);
    return {__builtin_convertvector(__builtin_shufflevector(both, both, 0, 2, 4, 6), Real),
            __builtin_convertvector(__builtin_shufflevector(both, both, 1, 3, 5, 7), Real)};
  }

  static LARMOR_INLINE Value load(StatePointer address) { return load(address.as<Stored>()); }

  template <class Array>
  static LARMOR_INLINE auto load_periodic(Array row, int index, int size) {
    if (index >= size) index -= size;
    if (index + width <= size) return load(row + index);
    decltype(One::load(row)) values[width];
    for (int i = 0; i < width; ++i) values[i] = One::load_periodic(row, index + i, size);
    return load(values);
  }

  template <class Array>
  static LARMOR_INLINE auto load_or_zero(Array row, int index, int size) {
    if (index >= 0 && index + width <= size) return load(row + index);
    decltype(One::load(row)) values[width];
    for (int i = 0; i < width; ++i) values[i] = One::load_or_zero(row, index + i, size);
    return load(values);
  }

  static LARMOR_INLINE void store(Complex* address, const Value& value) {
    const Real low = __builtin_shufflevector(value.re, value.im, 0, 4, 1, 5);
    const Real high = __builtin_shufflevector(value.re, value.im, 2, 6, 3, 7);
    std::memcpy(&address[0].re, &low, sizeof low);
    std::memcpy(&address[2].re, &high, sizeof high);
  }

  static LARMOR_INLINE void store(ComplexOf<float>* address, const Value& value) {
    const Floats both = __builtin_shufflevector(__builtin_convertvector(value.re, HalfFloats),
                                                __builtin_convertvector(value.im, HalfFloats), 0, 4,
                                                1, 5, 2, 6, 3, 7);
    std::memcpy(&address->re, &both, sizeof both);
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

  // Lane j of v[i] changes places with lane i of v[j].
  static LARMOR_INLINE void transpose(Value (&v)[width]) {
    transpose(v[0].re, v[1].re, v[2].re, v[3].re);
    transpose(v[0].im, v[1].im, v[2].im, v[3].im);
  }

 private:
  using Floats = float __attribute__((vector_size(2 * width * sizeof(float))));
  using HalfFloats = float __attribute__((vector_size(width * sizeof(float))));

  static LARMOR_INLINE void transpose(Real& a, Real& b, Real& c, Real& d) {
    const Real even_ab = __builtin_shufflevector(a, b, 0, 4, 2, 6);
    const Real odd_ab = __builtin_shufflevector(a, b, 1, 5, 3, 7);
    const Real even_cd = __builtin_shufflevector(c, d, 0, 4, 2, 6);
    const Real odd_cd = __builtin_shufflevector(c, d, 1, 5, 3, 7);
    a = __builtin_shufflevector(even_ab, even_cd, 0, 1, 4, 5);
    b = __builtin_shufflevector(odd_ab, odd_cd, 0, 1, 4, 5);
    c = __builtin_shufflevector(even_ab, even_cd, 2, 3, 6, 7);
    d = __builtin_shufflevector(odd_ab, odd_cd, 2, 3, 6, 7);
  }
};

using SimdLanes = SimdLanesOf<double>;

}  // namespace larmor
