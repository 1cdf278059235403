#pragma once

#include "runtime/device/device.hpp"
#include "runtime/device/lanes.hpp"

namespace larmor {

// For nvcc. Evenly spaced sets of MatrixProducts with few columns, as a linear run has. They only
// stream their matrices from memory, and cuBLAS would keep their case out of a convoy.
//
// A warp has 16 rows and 16 columns, as four tiles of the tensor cores. Every size must be even, so
// that a thread loads two neighbours at once.
struct MultiplyNarrow {
  static constexpr int most_columns = 32;
  static constexpr int side = 16;
  static constexpr int warp = 32;

  MatrixProducts p;
  int n_sets;
  Offset a_step;  // between sets
  Offset step;

  LARMOR_INLINE int row_tiles() const { return (p.size + side - 1) / side; }
  LARMOR_INLINE int column_tiles() const { return (p.columns + side - 1) / side; }
  Extent extent() const { return {warp, row_tiles() * column_tiles() * p.count, n_sets}; }

  // c += a·b over the warp, for 8 × 4 and 4 × 8. Lane 4i + k has a(i, k) and b(k, i), and gets
  // c(i, 2k) and c(i, 2k + 1).
  static __device__ void add_product(double a, double b, double& left, double& right) {
#if __CUDA_ARCH__ >= 800
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+d"(left), "+d"(right)
                 : "d"(a), "d"(b));
#else
    const int lane = threadIdx.x % warp;
    for (int k = 0; k < 4; ++k) {
      const double entry = __shfl_sync(~0U, a, lane / 4 * 4 + k);
      left += entry * __shfl_sync(~0U, b, lane % 4 * 8 + k);
      right += entry * __shfl_sync(~0U, b, lane % 4 * 8 + 4 + k);
    }
#endif
  }

  static __device__ void add_product(double a, double b, Complex& c) {
    add_product(a, b, c.re, c.im);
  }

  static __device__ Complex two_at(const double* values, Offset index, bool exists) {
    return exists ? *reinterpret_cast<const Complex*>(values + index) : Complex{};
  }

  __device__ void operator()(OneLane /*lanes*/, int lane, int tile, int set) const {
    constexpr int depth = 4;  // loads of a in flight, for each half of the rows
    const int i = lane / 4;
    const int k = lane % 4;
    const int row = tile % row_tiles() * side + i;
    const int first_column = tile / row_tiles() % column_tiles() * side;
    const int matrix = tile / (row_tiles() * column_tiles());
    const double* a = p.a + set * a_step + matrix * p.a_stride;
    const Offset first = set * step + matrix * p.stride + first_column;
    const bool has_column = first_column + 2 * i < p.columns;

    Complex sums[2][2] = {};  // [half of the rows][even or odd columns]
    for (int start = 0; start < p.size; start += 8 * depth) {
      Complex left[depth][2];
      Complex right[depth][2];
      LARMOR_UNROLL
      for (int n = 0; n < 2 * depth; ++n) {
        const int inner = start + n / 2 * 8 + 2 * k;
        const int own_row = row + n % 2 * 8;
        left[n / 2][n % 2] =
            two_at(a, own_row * p.size + inner, inner < p.size && own_row < p.size);
        right[n / 2][n % 2] =
            two_at(p.b, first + (inner + n % 2) * p.pitch + 2 * i, inner < p.size && has_column);
      }
      LARMOR_UNROLL
      for (int n = 0; n < 2 * depth; ++n) {
        const Complex entries = left[n / 2][n % 2];
        add_product(entries.re, right[n / 2][0].re, sums[n % 2][0]);
        add_product(entries.re, right[n / 2][0].im, sums[n % 2][1]);
        add_product(entries.im, right[n / 2][1].re, sums[n % 2][0]);
        add_product(entries.im, right[n / 2][1].im, sums[n % 2][1]);
      }
    }
    LARMOR_UNROLL
    for (int half = 0; half < 2; ++half) {
      if (row + 8 * half >= p.size) continue;
      auto* to = reinterpret_cast<Complex*>(p.c + first + (row + 8 * half) * p.pitch) + 2 * k;
      if (first_column + 4 * k < p.columns) to[0] = {sums[half][0].re, sums[half][1].re};
      if (first_column + 4 * k + 2 < p.columns) to[1] = {sums[half][0].im, sums[half][1].im};
    }
  }
};

}  // namespace larmor
