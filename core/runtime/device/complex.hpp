#pragma once

// This header, like all that kernels include, needs no standard library: NVRTC has none.

#ifdef __CUDACC__
#define LARMOR_INLINE __host__ __device__ __forceinline__
#else
#define LARMOR_INLINE inline __attribute__((always_inline))
#endif

#ifdef __CUDA_ARCH__
#define LARMOR_UNROLL _Pragma("unroll")
#define LARMOR_ROLLED _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define LARMOR_UNROLL
#define LARMOR_ROLLED
#else
#define LARMOR_UNROLL _Pragma("GCC unroll 16")
#define LARMOR_ROLLED
#endif

namespace larmor {

using Offset = long long;

// A complex number whose parts may be SIMD vectors. It is aligned to load as a whole.
template <class Real>
struct alignas(2 * sizeof(Real)) ComplexOf {
  Real re;
  Real im;

  LARMOR_INLINE ComplexOf& operator+=(const ComplexOf& z) { return *this = *this + z; }
  LARMOR_INLINE ComplexOf& operator-=(const ComplexOf& z) { return *this = *this - z; }

  friend LARMOR_INLINE ComplexOf operator+(const ComplexOf& a, const ComplexOf& b) {
    return {a.re + b.re, a.im + b.im};
  }
  friend LARMOR_INLINE ComplexOf operator-(const ComplexOf& a, const ComplexOf& b) {
    return {a.re - b.re, a.im - b.im};
  }
  friend LARMOR_INLINE ComplexOf conj(const ComplexOf& z) { return {z.re, -z.im}; }
  friend LARMOR_INLINE ComplexOf times_i(const ComplexOf& z) { return {-z.im, z.re}; }
};

using Complex = ComplexOf<double>;

template <class To, class From>
LARMOR_INLINE ComplexOf<To> complex_cast(const ComplexOf<From>& z) {
  return {static_cast<To>(z.re), static_cast<To>(z.im)};
}

// The factor on the left may be a scalar when the one on the right is a vector.
template <class Factor, class Real>
LARMOR_INLINE ComplexOf<Real> operator*(const Factor& a, const ComplexOf<Real>& z) {
  return {a * z.re, a * z.im};
}

template <class Factor, class Real>
LARMOR_INLINE ComplexOf<Real> operator*(const ComplexOf<Factor>& a, const ComplexOf<Real>& z) {
  return {a.re * z.re - a.im * z.im, a.re * z.im + a.im * z.re};
}

// Constants are doubles, and must not turn float arithmetic into double.
LARMOR_INLINE ComplexOf<float> operator*(double a, const ComplexOf<float>& z) {
  return static_cast<float>(a) * z;
}
LARMOR_INLINE ComplexOf<float> operator*(const Complex& a, const ComplexOf<float>& z) {
  return complex_cast<float>(a) * z;
}

}  // namespace larmor
