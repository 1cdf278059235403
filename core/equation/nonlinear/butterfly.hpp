#pragma once

#include "runtime/device/complex.hpp"

namespace larmor {

// The sign of the exponent.
enum Direction { to_real_space = 1, to_modes = -1 };

namespace butterfly_detail {

// exp(2πi·k/size), by Taylor's series, because the library's functions are not constexpr.
LARMOR_INLINE constexpr Complex root_of_unity(int k, int size) {
  k = (k % size + size) % size;
  const double angle = 6.283185307179586476925 * (2 * k > size ? k - size : k) / size;
  Complex sum{1, 0};
  for (int order = 40; order > 0; --order) {
    sum = {1 - sum.im * angle / order, sum.re * angle / order};
  }
  return sum;
}

template <int Size>
struct Roots {
  Complex value[Size] = {};

  LARMOR_INLINE constexpr explicit Roots(int sign) {
    for (int k = 0; k < Size; ++k) value[k] = root_of_unity(sign * k, Size);
  }
};

// The first factor of a composite size; coprime factors need no twiddles. Primes give themselves.
LARMOR_INLINE constexpr int first_factor(int size) {
  if (size % 4 == 0 && size > 4) return 4;
  for (int factor = 2; factor < size; ++factor) {
    if (size % factor == 0) return factor;
  }
  return size;
}

}  // namespace butterfly_detail

// A discrete Fourier transform in registers: every index is a constant once loops are unrolled.
template <Direction Sign, int Size, class Value>
LARMOR_INLINE void small_transform(Value (&v)[Size]) {
  constexpr butterfly_detail::Roots<Size> roots(Sign);
  constexpr int outer = butterfly_detail::first_factor(Size);
  constexpr int inner = Size / outer;
  if constexpr (Size == 2) {
    const Value difference = v[0] - v[1];
    v[0] += v[1];
    v[1] = difference;
  } else if constexpr (inner == 1) {
    // An odd prime: outputs k and −k share the sums and differences of inputs j and −j.
    constexpr int half = Size / 2;
    Value sums[half];
    Value differences[half];
    const Value first = v[0];
    LARMOR_UNROLL
    for (int j = 1; j <= half; ++j) {
      sums[j - 1] = v[j] + v[Size - j];
      differences[j - 1] = v[j] - v[Size - j];
      v[0] += sums[j - 1];
    }
    LARMOR_UNROLL
    for (int k = 1; k <= half; ++k) {
      Value even = first + roots.value[k].re * sums[0];
      Value odd = roots.value[k].im * differences[0];
      LARMOR_UNROLL
      for (int j = 2; j <= half; ++j) {
        even += roots.value[j * k % Size].re * sums[j - 1];
        odd += roots.value[j * k % Size].im * differences[j - 1];
      }
      v[k] = even + times_i(odd);
      v[Size - k] = even - times_i(odd);
    }
  } else {
    // Good and Thomas for coprime factors; otherwise Cooley and Tukey.
    constexpr bool coprime = outer % inner != 0 && inner % outer != 0;
    Value columns[inner][outer];
    LARMOR_UNROLL
    for (int j = 0; j < inner; ++j) {
      LARMOR_UNROLL
      for (int i = 0; i < outer; ++i) {
        columns[j][i] = v[(i * inner + j * (coprime ? outer : 1)) % Size];
      }
      small_transform<Sign>(columns[j]);
    }
    Value rows[outer][inner];
    LARMOR_UNROLL
    for (int k = 0; k < outer; ++k) {
      LARMOR_UNROLL
      for (int j = 0; j < inner; ++j) {
        const Value& z = columns[j][k];
        if (coprime || j * k == 0) {
          rows[k][j] = z;
        } else if (4 * j * k == Size) {
          rows[k][j] = Sign > 0 ? times_i(z) : Value{z.im, -z.re};
        } else {
          rows[k][j] = roots.value[j * k] * z;
        }
      }
      small_transform<Sign>(rows[k]);
    }
    LARMOR_UNROLL
    for (int k = 0; k < Size; ++k) v[k] = rows[k % outer][coprime ? k % inner : k / outer];
  }
}

// One butterfly of an in-place transform whose legs are `span` apart: decimation in frequency
// towards real space, and its inverse back. twiddles[(r − 1)·span] belongs to leg r.
template <Direction Sign, int Radix, class Value, class Twiddle>
LARMOR_INLINE void butterfly(Value (&v)[Radix], const Twiddle* twiddles, int span) {
  if constexpr (Sign == to_real_space) small_transform<Sign>(v);
  LARMOR_UNROLL
  for (int r = 1; r < Radix; ++r) {
    const Twiddle twiddle = twiddles[(r - 1) * span];
    v[r] = (Sign == to_real_space ? twiddle : conj(twiddle)) * v[r];
  }
  if constexpr (Sign == to_modes) small_transform<Sign>(v);
}

}  // namespace larmor
