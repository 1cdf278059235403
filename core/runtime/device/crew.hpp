#pragma once

#include "runtime/device/lanes.hpp"

#ifdef __CUDACC__
#define LARMOR_CREW __device__ __forceinline__
#else
#define LARMOR_CREW inline
#endif

namespace larmor {

// A kernel whose steps depend on one another, such as a block elimination, has `items()` in place
// of an extent, and
//
//     template <class Crew> void operator()(Crew crew, int item) const;
//
// A crew works through one item: it is a block of threads on a GPU, and one thread with BLAS on a
// CPU. All its members run the kernel, and share out the work of these calls. Each call is finished
// before the next begins. Crew::Value is the complex type of the kernel's precision().
//
//     each(count, body)                 body(i) for i < count
//     each(outer, inner, body)          body(i, j) likewise
//     sum(outer, inner, term)           Σ term(i, j), a Complex
//     sum_rows(rows, columns, base, to, terms)
//         Row i of `to` is that of `base`, or zero if that is null, plus what terms(i, add) gives:
//         add(factor, row), add(scales, row) with a scale for each column, or add() of all three.
//     multiply(CrewProduct)             c = factor·a·b + kept·c
//     apply(CrewApplication)            y = factor·a·x + kept·y, or the same with aᵀ
//     invert(size, a)                   a ← a⁻¹. A singular one throws, or on a GPU gives NaNs
template <class Kernel>
concept CrewKernel = requires(const Kernel& kernel) {
  kernel.items();
};

inline constexpr int largest_crew_inverse = 896;

// Part of a row-major array.
template <class Value>
struct Panel {
  Value* values;
  Offset pitch;

  LARMOR_INLINE Value& operator()(int row, int column) const {
    return values[row * pitch + column];
  }
};

// In both, `kept` is 0 or 1, and the result overlaps nothing that it is made from.
template <class Value>
struct CrewProduct {
  int rows;
  int columns;
  int inner;
  int factor;
  Panel<Value> a;
  Panel<Value> b;
  int kept;
  Panel<Value> c;
};

template <class Value>
struct CrewApplication {
  int rows;  // of a, whether or not it is transposed
  int columns;
  bool transposed;
  int factor;
  Panel<Value> a;
  const Value* x;
  int kept;
  Value* y;
};

LARMOR_INLINE int smaller(int a, int b) { return a < b ? a : b; }
LARMOR_INLINE int larger(int a, int b) { return a > b ? a : b; }

}  // namespace larmor
