#pragma once

#include "runtime/device/state_pointer.hpp"

#ifndef __CUDACC_RTC__
#include <cmath>
#endif

namespace larmor {

// A kernel is a struct with an `extent()` and
//
//     template <class Lanes> void operator()(Lanes, int x, int y, int z) const;
//
// which does the work of Lanes::width consecutive values of x. A GPU thread takes one (OneLane)
// and a CPU takes a SIMD vector of them, so each piece of physics is written once. A kernel that
// branches on its data takes OneLane in place of the template parameter.
//
// A kernel that has StatePointers also has a `precision()`, which they all share. It is compiled
// for both, with Lanes that widen what they load through one and round what they store.
struct Extent {
  int x;
  int y;
  int z;
};

template <class Stored>
struct OneLaneOf {
  using Real = double;
  using Value = Complex;
  static constexpr int width = 1;

  template <class T>
  static LARMOR_INLINE T load(const T* address) {
    return *address;
  }
  static LARMOR_INLINE Complex load(StatePointer address) {
    const ComplexOf<Stored> stored = *address.as<Stored>();
    return complex_cast<double>(stored);
  }

  // row[index], with the index below 2·size and taken modulo size.
  template <class Array>
  static LARMOR_INLINE auto load_periodic(Array row, int index, int size) {
    return load(row + (index < size ? index : index - size));
  }

  // row[index], or zero outside [0, size).
  template <class Array>
  static LARMOR_INLINE auto load_or_zero(Array row, int index, int size) {
    return index >= 0 && index < size ? load(row + index) : decltype(load(row)){};
  }

  template <class T>
  static LARMOR_INLINE void store(T* address, const T& value) {
    *address = value;
  }
  static LARMOR_INLINE void store(StatePointer address, const Complex& value) {
    *address.as<Stored>() = complex_cast<Stored>(value);
  }

  // Starts a load that is needed soon, so that more bytes are in flight than registers can hold.
  static LARMOR_INLINE void prefetch(const void* address) {
#ifdef __CUDA_ARCH__
    asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(address)));
#else
    __builtin_prefetch(address);
#endif
  }
  static LARMOR_INLINE void prefetch(StatePointer address) {
    prefetch(static_cast<const void*>(address.as<Stored>()));
  }

  // The same for the very next step, into the nearest cache.
  static LARMOR_INLINE void bring_near(const void* address) {
#ifdef __CUDA_ARCH__
    asm volatile("prefetch.global.L1 [%0];" ::"l"(__cvta_generic_to_global(address)));
#else
    __builtin_prefetch(address);
#endif
  }
  static LARMOR_INLINE void bring_near(StatePointer address) {
    bring_near(static_cast<const void*>(address.as<Stored>()));
  }

  // A kernel that walks through many rows, carrying sums along, says `walks = true` and takes each
  // step through each(). A GPU thread has one x, and its sums in registers. A CPU, which is fast
  // only on consecutive addresses, takes the step for a strip of x and keeps their sums in its
  // cache.
  template <class Sums>
  using Carried = Sums;

  template <class Sums>
  static LARMOR_INLINE void clear(Sums& carried) {
    carried = Sums{};
  }

  template <class Sums, class Step>
  static LARMOR_INLINE void each(int x, Sums& carried, Step step) {
    step(x, carried);
  }

  template <class Step>
  static LARMOR_INLINE void each(int x, Step step) {
    step(x);
  }

  static LARMOR_INLINE double abs(const Complex& z) { return sqrt(z.re * z.re + z.im * z.im); }
};

using OneLane = OneLaneOf<double>;

}  // namespace larmor
