#pragma once

#include <complex>
#include <vector>

namespace larmor {

// a·b, without the care for infinities that keeps a loop from being vectorised.
template <class Real>
std::complex<Real> times(std::complex<Real> a, std::complex<Real> b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

// BLAS and LAPACK on row-major complex arrays, for Real = float or double, on the calling thread.

// c = factor·a·b + kept·c, where a is rows × inner. Every array's rows follow one another.
template <class Real>
void multiply(int rows, int columns, int inner, Real factor, const std::complex<Real>* a,
              const std::complex<Real>* b, Real kept, std::complex<Real>* c);

// products[i] = Σ conj(vectors[i])·x, for `count` vectors that follow one another.
template <class Real>
void inner_products(int count, int size, const std::complex<Real>* vectors,
                    const std::complex<Real>* x, std::complex<Real>* products);

// These throw NumericalError if the matrix is singular.
template <class Real>
void invert_in_place(int size, std::complex<Real>* matrix);

template <class Real>
class LuFactors {
 public:
  LuFactors() = default;
  LuFactors(int size, std::vector<std::complex<Real>> matrix);

  // x ← matrix⁻¹·x
  void solve(std::complex<Real>* x) const;

 private:
  std::vector<std::complex<Real>> factors_;
  std::vector<int> pivots_;
};

struct Eigenpairs {
  std::vector<std::complex<double>> values;
  std::vector<std::complex<double>> vectors;  // one after another, each of length 1
};

Eigenpairs eigenpairs_of(int size, const std::vector<std::complex<double>>& matrix);
std::vector<std::complex<double>> eigenvalues_of(int size,
                                                 std::vector<std::complex<double>> matrix);

}  // namespace larmor
