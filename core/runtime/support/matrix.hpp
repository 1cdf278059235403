#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace larmor {

// A small dense row-major matrix for set-up work. BLAS and LAPACK do the arithmetic.
class Matrix {
 public:
  Matrix() = default;
  Matrix(int rows, int columns)
      : rows_(rows), columns_(columns), values_(static_cast<std::size_t>(rows) * columns) {}
  static Matrix identity(int size);

  int rows() const { return rows_; }
  int columns() const { return columns_; }
  double& operator()(int row, int column) { return values_[offset(row, column)]; }
  double operator()(int row, int column) const { return values_[offset(row, column)]; }
  std::span<double> values() { return values_; }
  std::span<const double> values() const { return values_; }

  // The square block on the diagonal that starts at (first, first).
  Matrix block(int first, int size) const;
  void add_block(int first, const Matrix& block);

  Matrix& operator+=(const Matrix& other);
  Matrix& operator-=(const Matrix& other);
  Matrix& operator*=(double factor);

 private:
  std::size_t offset(int row, int column) const {
    return static_cast<std::size_t>(row) * columns_ + column;
  }

  int rows_ = 0;
  int columns_ = 0;
  std::vector<double> values_;
};

inline Matrix operator+(Matrix a, const Matrix& b) { return a += b; }
inline Matrix operator-(Matrix a, const Matrix& b) { return a -= b; }
inline Matrix operator*(double factor, Matrix a) { return a *= factor; }
Matrix operator*(const Matrix& a, const Matrix& b);
std::vector<double> operator*(const Matrix& a, const std::vector<double>& x);

Matrix transpose(const Matrix& a);

// The largest sum of magnitudes along a row.
double infinity_norm(const Matrix& a);

// a⁻¹·b. Throws NumericalError if a is singular.
Matrix solve(const Matrix& a, const Matrix& b);
Matrix inverse(const Matrix& a);

// a = basis · reduced · basis⁻¹. Complex pairs of eigenvalues are 2 × 2 blocks of `reduced`.
struct Similarity {
  Matrix basis;
  Matrix reduced;
};

// `reduced` is block diagonal. Its blocks of order 2 come first, so each starts at an even row.
Similarity real_eigendecomposition(const Matrix& a);

// `reduced` is block upper triangular and `basis` is orthogonal.
Similarity real_schur_form(const Matrix& a);

// Eigenvalues in ascending order.
std::vector<double> symmetric_tridiagonal_eigenvalues(std::vector<double> diagonal,
                                                      std::vector<double> off_diagonal);

// c = a·b for row-major arrays with the given distances between rows. Runs on the calling thread.
void multiply(int rows, int columns, int inner, const double* a, std::ptrdiff_t a_pitch,
              const double* b, std::ptrdiff_t b_pitch, double* c, std::ptrdiff_t c_pitch);

}  // namespace larmor
