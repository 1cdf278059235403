#pragma once

#include "runtime/device/lanes.hpp"

namespace larmor {

// One step of Lanczos's recurrence for an antisymmetric operator N, in each segment alone:
//
//     x[j + 1] = N·x[j]/β[j] + β[j]·x[j − 1]/β[j − 1],     β[j] = ‖x[j]‖.
struct TakeLanczosStep {
  int n_zonal;  // of a plane's modes, which come first
  int plane_size;
  int planes_per_segment;
  int n_segments;
  const double* weights;     // in the norm, [plane of a segment]
  StatePointer product;      // N·x[j]
  StatePointer earlier;      // x[j − 1]
  StatePointer out;          // x[j + 1], which may take its place
  const Complex* norm;       // β[j]², [segment]
  const Complex* last_norm;  // β[j − 1]², or zero at first
  Complex* squares;          // whose sum over a segment is β[j + 1]²

  Extent extent() const { return {plane_size, planes_per_segment, n_segments}; }
  Precision precision() const { return product.precision(); }

  template <class Lanes>
  requires(Lanes::width == 1) LARMOR_INLINE void operator()(Lanes /*lanes*/, int mode, int plane,
                                                            int segment) const {
    const int index = (segment * planes_per_segment + plane) * plane_size + mode;
    const double beta = sqrt(norm[segment].re);
    Complex next{};
    if (beta > 0) next = (1 / beta) * Lanes::load(product + index);
    if (last_norm[segment].re > 0)
      next += (beta / sqrt(last_norm[segment].re)) * Lanes::load(earlier + index);
    Lanes::store(out + index, next);
    // The modes with n > 0 stand for their conjugates too.
    const double weight = (mode < n_zonal ? 0.5 : 1) * weights[plane];
    squares[index] = {weight * (next.re * next.re + next.im * next.im), 0};
  }
};

}  // namespace larmor
