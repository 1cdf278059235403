#include "runtime/support/matrix.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <string>

#include "runtime/support/lapack_status.hpp"

// Declared here because hosts differ in which C headers they ship. A weak function is null in
// every library but its own.
extern "C" {
[[gnu::weak]] void openblas_set_num_threads(int);
[[gnu::weak]] void flexiblas_set_num_threads(int);
[[gnu::weak]] void MKL_Set_Num_Threads(int);  // NOLINT(readability-identifier-naming)
void dgemm_(const char*, const char*, const int*, const int*, const int*, const double*,
            const double*, const int*, const double*, const int*, const double*, double*,
            const int*);
void dgesv_(const int*, const int*, double*, const int*, int*, double*, const int*, int*);
double dlange_(const char*, const int*, const int*, const double*, const int*, double*,
               std::size_t);
void dsterf_(const int*, double*, double*, int*);
void dgeev_(const char*, const char*, const int*, double*, const int*, double*, double*, double*,
            const int*, double*, const int*, double*, const int*, int*, std::size_t, std::size_t);
void dgees_(const char*, const char*, void*, const int*, double*, const int*, int*, double*,
            double*, double*, const int*, double*, const int*, int*, int*, std::size_t,
            std::size_t);
}

namespace larmor {
namespace {

// Larmor's OpenMP loops call BLAS from every thread, so BLAS must not start threads of its own.
// One that uses OpenMP, as LibSci does, starts none there by itself.
const bool blas_is_serial = [] {
  for (auto* set_threads :
       {openblas_set_num_threads, flexiblas_set_num_threads, MKL_Set_Num_Threads}) {
    if (set_threads != nullptr) set_threads(1);
  }
  return true;
}();

constexpr int workspace_per_row = 128;

}  // namespace

Matrix Matrix::identity(int size) {
  Matrix result(size, size);
  for (int i = 0; i < size; ++i) result(i, i) = 1;
  return result;
}

Matrix Matrix::block(int first, int size) const {
  Matrix result(size, size);
  for (int i = 0; i < size; ++i) {
    for (int j = 0; j < size; ++j) result(i, j) = (*this)(first + i, first + j);
  }
  return result;
}

void Matrix::add_block(int first, const Matrix& block) {
  for (int i = 0; i < block.rows(); ++i) {
    for (int j = 0; j < block.columns(); ++j) (*this)(first + i, first + j) += block(i, j);
  }
}

Matrix& Matrix::operator+=(const Matrix& other) {
  assert(rows_ == other.rows_ && columns_ == other.columns_);
  for (std::size_t i = 0; i < values_.size(); ++i) values_[i] += other.values_[i];
  return *this;
}

Matrix& Matrix::operator-=(const Matrix& other) {
  assert(rows_ == other.rows_ && columns_ == other.columns_);
  for (std::size_t i = 0; i < values_.size(); ++i) values_[i] -= other.values_[i];
  return *this;
}

Matrix& Matrix::operator*=(double factor) {
  for (double& value : values_) value *= factor;
  return *this;
}

void multiply(int rows, int columns, int inner, const double* a, std::ptrdiff_t a_pitch,
              const double* b, std::ptrdiff_t b_pitch, double* c, std::ptrdiff_t c_pitch) {
  const double one = 1;
  const double zero = 0;
  const int pitches[] = {static_cast<int>(a_pitch), static_cast<int>(b_pitch),
                         static_cast<int>(c_pitch)};
  // BLAS is column-major, so it computes cᵀ = bᵀ·aᵀ.
  dgemm_("N", "N", &columns, &rows, &inner, &one, b, &pitches[1], a, &pitches[0], &zero, c,
         &pitches[2]);
}

Matrix operator*(const Matrix& a, const Matrix& b) {
  assert(a.columns() == b.rows());
  Matrix c(a.rows(), b.columns());
  if (c.values().empty() || a.columns() == 0) return c;
  multiply(a.rows(), b.columns(), a.columns(), a.values().data(), a.columns(), b.values().data(),
           b.columns(), c.values().data(), c.columns());
  return c;
}

std::vector<double> operator*(const Matrix& a, const std::vector<double>& x) {
  assert(a.columns() == static_cast<int>(x.size()));
  std::vector<double> y(a.rows());
  for (int i = 0; i < a.rows(); ++i) {
    for (int j = 0; j < a.columns(); ++j) y[i] += a(i, j) * x[j];
  }
  return y;
}

Matrix transpose(const Matrix& a) {
  Matrix result(a.columns(), a.rows());
  for (int i = 0; i < a.rows(); ++i) {
    for (int j = 0; j < a.columns(); ++j) result(j, i) = a(i, j);
  }
  return result;
}

double infinity_norm(const Matrix& a) {
  // LAPACK is column-major, so this is the 1-norm of what it sees.
  const int rows = a.rows();
  const int columns = a.columns();
  return dlange_("1", &columns, &rows, a.values().data(), &columns, nullptr, 1);
}

Matrix solve(const Matrix& a, const Matrix& b) {
  assert(a.rows() == a.columns() && a.rows() == b.rows());
  const int size = a.rows();
  const int count = b.columns();
  Matrix factors = transpose(a);
  Matrix solution = transpose(b);
  std::vector<int> pivots(size);
  int status = 0;
  dgesv_(&size, &count, factors.values().data(), &size, pivots.data(), solution.values().data(),
         &size, &status);
  check_lapack(status, "a matrix is singular");
  return transpose(solution);
}

Matrix inverse(const Matrix& a) { return solve(a, Matrix::identity(a.rows())); }

Similarity real_eigendecomposition(const Matrix& a) {
  const int size = a.rows();
  const int workspace_size = workspace_per_row * size;
  Matrix work = transpose(a);
  Matrix vectors(size, size);
  std::vector<double> real(size);
  std::vector<double> imaginary(size);
  std::vector<double> workspace(workspace_size);
  int status = 0;
  dgeev_("N", "V", &size, work.values().data(), &size, real.data(), imaginary.data(), nullptr,
         &size, vectors.values().data(), &size, workspace.data(), &workspace_size, &status, 1, 1);
  check_lapack(status, "an eigenvalue problem did not converge");

  // LAPACK gives a complex pair as the real and imaginary parts of the first one's vector.
  std::vector<int> order(size);
  std::iota(order.begin(), order.end(), 0);
  std::stable_partition(order.begin(), order.end(), [&](int i) { return imaginary[i] != 0; });
  Similarity form{Matrix(size, size), Matrix(size, size)};
  for (int i = 0; i < size; ++i) {
    const int from = order[i];
    for (int k = 0; k < size; ++k) form.basis(k, i) = vectors(from, k);
    form.reduced(i, i) = real[from];
    if (imaginary[from] != 0)
      form.reduced(i, imaginary[from] > 0 ? i + 1 : i - 1) = imaginary[from];
  }
  return form;
}

Similarity real_schur_form(const Matrix& a) {
  const int size = a.rows();
  const int workspace_size = workspace_per_row * size;
  Matrix reduced = transpose(a);
  Matrix vectors(size, size);
  std::vector<double> real(size);
  std::vector<double> imaginary(size);
  std::vector<double> workspace(workspace_size);
  int selected = 0;
  int status = 0;
  dgees_("V", "N", nullptr, &size, reduced.values().data(), &size, &selected, real.data(),
         imaginary.data(), vectors.values().data(), &size, workspace.data(), &workspace_size,
         nullptr, &status, 1, 1);
  check_lapack(status, "a Schur decomposition did not converge");
  return {transpose(vectors), transpose(reduced)};
}

std::vector<double> symmetric_tridiagonal_eigenvalues(std::vector<double> diagonal,
                                                      std::vector<double> off_diagonal) {
  const int size = static_cast<int>(diagonal.size());
  off_diagonal.resize(size);
  int status = 0;
  dsterf_(&size, diagonal.data(), off_diagonal.data(), &status);
  check_lapack(status, "a tridiagonal eigenvalue problem did not converge");
  return diagonal;
}

}  // namespace larmor
