#pragma once

#include <complex>
#include <vector>

namespace larmor {

// BLAS and LAPACK on row-major complex arrays, for Real = float or double, on the calling thread.
template <class Real>
struct ComplexRows {
  std::complex<Real>* values;
  int pitch;
};

// c = factor·a·b + kept·c, where a is rows × inner.
template <class Real>
void multiply_complex(int rows, int columns, int inner, Real factor, ComplexRows<Real> a,
                      ComplexRows<Real> b, Real kept, ComplexRows<Real> c);

// y = factor·a·x + kept·y, or the same with aᵀ. Either way a is rows × columns.
template <class Real>
void apply_complex(int rows, int columns, bool transposed, Real factor, ComplexRows<Real> a,
                   const std::complex<Real>* x, Real kept, std::complex<Real>* y);

// Throws NumericalError if the matrix is singular.
template <class Real>
void invert_in_place(int size, ComplexRows<Real> matrix);

struct Eigenpairs {
  std::vector<std::complex<double>> values;
  std::vector<std::complex<double>> vectors;  // one after another, each of length 1
};

Eigenpairs eigenpairs_of(int size, const std::vector<std::complex<double>>& matrix);
std::vector<std::complex<double>> eigenvalues_of(int size,
                                                 std::vector<std::complex<double>> matrix);

}  // namespace larmor
