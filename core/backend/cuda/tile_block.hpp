#pragma once

#include <cuda_pipeline_primitives.h>

#include "backend/cuda/multiply_narrow.hpp"
#include "backend/cuda/tile_shape.hpp"

namespace larmor {

// For nvcc. A thread block that multiplies on the tensor cores. The tests put host threads in its
// place.
struct TileBlock {
  int thread;
  Complex* shared;

  static __device__ void sync() { __syncthreads(); }

  // From global memory to shared. A thread waits only for its own.
  template <class Value>
  static __device__ void start_copy(void* to, const Value* from) {
    __pipeline_memcpy_async(to, from, sizeof(Value));
  }
  static __device__ void wait_for_copies() {
    __pipeline_commit();
    __pipeline_wait_prior(0);
  }

  // Adds this thread's entries of matrix·(the tile in shared memory). The matrix is row-major, of
  // even order. The sums leave no registers for its coming entries, which wait in the inbox: four
  // doubles of shared memory for each thread.
  template <class Shape>
  __device__ void multiply(const double* matrix, int size, double* inbox,
                           typename Shape::Product& sums) const {
    const int row = thread / 4 * 2;
    const int k = thread % 4 * 2;
    Complex* upper =
        reinterpret_cast<Complex*>(inbox) + thread / Shape::warp_size * Shape::warp_size + thread;
    Complex* lower = upper + Shape::warp_size;
    const auto request = [&](int inner) {
      if (row < size && inner < size) {
        start_copy(upper, reinterpret_cast<const Complex*>(matrix + row * size + inner));
        start_copy(lower, reinterpret_cast<const Complex*>(matrix + (row + 1) * size + inner));
      } else {
        *upper = *lower = {};
      }
    };
    const Complex* rows = shared + k * Shape::pitch + thread % Shape::warp_size / 4;
    request(k);
    LARMOR_ROLLED
    for (int start = 0; start < size; start += 8, rows += 8 * Shape::pitch) {
      wait_for_copies();
      const Both<Complex> a{*upper, *lower};
      request(start + 8 + k);
      add_products<Shape>({a.plus.re, a.minus.re}, rows, sums);
      add_products<Shape>({a.plus.im, a.minus.im}, rows + Shape::pitch, sums);
    }
  }

 private:
  template <class Shape>
  static __device__ void add_products(Both<double> a, const Complex* row,
                                      typename Shape::Product& sums) {
    LARMOR_UNROLL
    for (int i = 0; i < Shape::entries; i += 2) {
      const Complex b = row[4 * i];
      Both<Complex>& left = sums[i];
      Both<Complex>& right = sums[i + 1];
      add_product(a, b.re, left.plus.re, right.plus.re, left.minus.re, right.minus.re);
      add_product(a, b.im, left.plus.im, right.plus.im, left.minus.im, right.minus.im);
    }
  }

  // Two of MultiplyNarrow's products with the same b, which Hopper does twice as fast together.
  static __device__ void add_product(Both<double> a, double b, double& upper_left,
                                     double& upper_right, double& lower_left, double& lower_right) {
#if __CUDA_ARCH__ >= 900
    asm volatile(
        "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, "
        "{%0, %1, %2, %3};"
        : "+d"(upper_left), "+d"(upper_right), "+d"(lower_left), "+d"(lower_right)
        : "d"(a.plus), "d"(a.minus), "d"(b));
#else
    MultiplyNarrow::add_product(a.plus, b, upper_left, upper_right);
    MultiplyNarrow::add_product(a.minus, b, lower_left, lower_right);
#endif
  }
};

}  // namespace larmor
