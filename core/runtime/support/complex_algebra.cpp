#include "runtime/support/complex_algebra.hpp"

#include <string>

#include "runtime/support/lapack_status.hpp"

// Declared here because hosts differ in which of OpenBLAS's C headers they ship.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define LARMOR_DECLARE_ROUTINES(prefix, T)                                                   \
  void prefix##gemm_(const char*, const char*, const int*, const int*, const int*, const T*, \
                     const T*, const int*, const T*, const int*, const T*, T*, const int*);  \
  void prefix##gemv_(const char*, const int*, const int*, const T*, const T*, const int*,    \
                     const T*, const int*, const T*, T*, const int*);                        \
  void prefix##getrf_(const int*, const int*, T*, const int*, int*, int*);                   \
  void prefix##getri_(const int*, T*, const int*, const int*, T*, const int*, int*);
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {
LARMOR_DECLARE_ROUTINES(c, std::complex<float>)
LARMOR_DECLARE_ROUTINES(z, std::complex<double>)
void zgeev_(const char*, const char*, const int*, std::complex<double>*, const int*,
            std::complex<double>*, std::complex<double>*, const int*, std::complex<double>*,
            const int*, std::complex<double>*, const int*, double*, int*, std::size_t, std::size_t);
}

// BLAS is column-major, so it sees every matrix here transposed.
namespace larmor {
namespace {

template <class Real, class Single, class Double>
auto routine(Single in_single, Double in_double) {
  if constexpr (std::is_same_v<Real, float>) {
    return in_single;
  } else {
    return in_double;
  }
}

constexpr int unit_stride = 1;
constexpr int complex_workspace_per_row = 64;

Eigenpairs decompose(int size, std::vector<std::complex<double>> column_major, bool with_vectors) {
  Eigenpairs pairs;
  pairs.values.resize(size);
  pairs.vectors.resize(with_vectors ? column_major.size() : 0);
  const int work_size = complex_workspace_per_row * size;
  std::vector<std::complex<double>> work(work_size);
  std::vector<double> real_work(std::size_t{2} * size);
  int status = 0;
  zgeev_("N", with_vectors ? "V" : "N", &size, column_major.data(), &size, pairs.values.data(),
         nullptr, &size, pairs.vectors.data(), &size, work.data(), &work_size, real_work.data(),
         &status, 1, 1);
  check_lapack(status, "the eigenvalues of a small matrix were not found");
  return pairs;
}

}  // namespace

template <class Real>
void multiply_complex(int rows, int columns, int inner, Real factor, ComplexRows<Real> a,
                      ComplexRows<Real> b, Real kept, ComplexRows<Real> c) {
  const std::complex<Real> alpha = factor;
  const std::complex<Real> beta = kept;
  routine<Real>(cgemm_, zgemm_)("N", "N", &columns, &rows, &inner, &alpha, b.values, &b.pitch,
                                a.values, &a.pitch, &beta, c.values, &c.pitch);
}

template <class Real>
void apply_complex(int rows, int columns, bool transposed, Real factor, ComplexRows<Real> a,
                   const std::complex<Real>* x, Real kept, std::complex<Real>* y) {
  const std::complex<Real> alpha = factor;
  const std::complex<Real> beta = kept;
  routine<Real>(cgemv_, zgemv_)(transposed ? "N" : "T", &columns, &rows, &alpha, a.values, &a.pitch,
                                x, &unit_stride, &beta, y, &unit_stride);
}

template <class Real>
void invert_in_place(int size, ComplexRows<Real> matrix) {
  std::vector<int> pivots(size);
  int status = 0;
  routine<Real>(cgetrf_, zgetrf_)(&size, &size, matrix.values, &matrix.pitch, pivots.data(),
                                  &status);
  check_lapack(status, "a matrix is singular");
  const int work_size = complex_workspace_per_row * size;
  std::vector<std::complex<Real>> work(work_size);
  routine<Real>(cgetri_, zgetri_)(&size, matrix.values, &matrix.pitch, pivots.data(), work.data(),
                                  &work_size, &status);
  check_lapack(status, "a matrix is singular");
}

Eigenpairs eigenpairs_of(int size, const std::vector<std::complex<double>>& matrix) {
  std::vector<std::complex<double>> transposed(matrix.size());
  const std::size_t order = size;
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    transposed[i % order * order + i / order] = matrix[i];
  }
  return decompose(size, std::move(transposed), true);
}

std::vector<std::complex<double>> eigenvalues_of(int size,
                                                 std::vector<std::complex<double>> matrix) {
  return decompose(size, std::move(matrix), false).values;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define LARMOR_INSTANTIATE_ALGEBRA(Real)                                                          \
  template void multiply_complex(int, int, int, Real, ComplexRows<Real>, ComplexRows<Real>, Real, \
                                 ComplexRows<Real>);                                              \
  template void apply_complex(int, int, bool, Real, ComplexRows<Real>, const std::complex<Real>*, \
                              Real, std::complex<Real>*);                                         \
  template void invert_in_place(int, ComplexRows<Real>);
// NOLINTEND(bugprone-macro-parentheses)
LARMOR_INSTANTIATE_ALGEBRA(float)
LARMOR_INSTANTIATE_ALGEBRA(double)

}  // namespace larmor
