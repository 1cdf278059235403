#include "equation/collisions/landau/gyroaverage.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/support/math.hpp"

// Collisions are isotropic, so the spherical harmonics may have any axis. With the axis along b × k
// the gyrophase is exp(i·shift·u·μ), which keeps the order m, and Pₗ(ξ) has only the orders
// m = l, l − 2, …. So the sum over m stops at n_xi, however large k⊥ρ is.

namespace larmor {
namespace {

// The part of Pₗ(ξ) that has one order about the new axis.
struct Harmonic {
  int order;
  int degree;
  double amplitude;  // of m and −m together
};

// Sorted by order.
std::vector<Harmonic> rotated_harmonics(int n_xi) {
  std::vector<Harmonic> harmonics;
  for (int m = 0; m < n_xi; ++m) {
    const Matrix at_equator = legendre_functions(m, n_xi, {0.0});
    for (int l = m; l < n_xi; l += 2) {
      harmonics.push_back({m, l, at_equator(0, l) * std::sqrt((m == 0 ? 2.0 : 4.0) / (2 * l + 1))});
    }
  }
  return harmonics;
}

// One species' guiding-centre modes, seen from the particle at the nodes of a rule in speed.
class ShiftedModes {
 public:
  ShiftedModes(const SpeedBasis& basis, GuidingCentreModes modes, double shift, int degrees)
      : n_energy_(modes.n_energy), harmonics_(rotated_harmonics(modes.n_xi)) {
    const double phase = std::abs(shift) * basis.limit();
    const int count = std::min(modes.polynomials_needed(phase), basis.size());
    const Quadrature speeds = basis.gauss_rule(count);
    const Quadrature cosines = gauss_legendre((degrees + modes.degrees_needed(phase)) / 2 + 1);
    for (int m = 0; m < modes.n_xi; ++m) {
      legendre_.push_back(legendre_functions(m, std::max(degrees, modes.n_xi), cosines.nodes));
    }

    const Matrix values = basis.values(speeds.nodes);
    to_nodes_ = Matrix(count, count);
    wave_ = Matrix(count, static_cast<int>(cosines.nodes.size()));
    for (int k = 0; k < count; ++k) {
      for (int n = 0; n < count; ++n) to_nodes_(k, n) = std::sqrt(speeds.weights[k]) * values(k, n);
      for (int c = 0; c < wave_.columns(); ++c) {
        // Parity leaves the cosine on both sides of an element or the sine on both, so i drops out.
        const double angle = shift * speeds.nodes[k] * cosines.nodes[c];
        wave_(k, c) = cosines.weights[c] * (std::cos(angle) + std::sin(angle));
      }
    }
  }

  // Orthogonal; from coefficients to weighted values at the nodes.
  const Matrix& to_nodes() const { return to_nodes_; }

  // The modes' parts of this degree. Rows are nodes; columns are harmonic·n_energy + polynomial.
  Matrix at_degree(int degree) const {
    Matrix overlap(wave_.columns(), static_cast<int>(harmonics_.size()));
    for (int c = 0; c < overlap.rows(); ++c) {
      for (int h = 0; h < overlap.columns(); ++h) {
        const Matrix& legendre = legendre_[harmonics_[h].order];
        overlap(c, h) =
            harmonics_[h].amplitude * legendre(c, harmonics_[h].degree) * legendre(c, degree);
      }
    }
    const Matrix angular = wave_ * overlap;
    Matrix parts(angular.rows(), angular.columns() * n_energy_);
    for (int k = 0; k < angular.rows(); ++k) {
      for (int h = 0; h < angular.columns(); ++h) {
        for (int i = 0; i < n_energy_; ++i) {
          parts(k, h * n_energy_ + i) = angular(k, h) * to_nodes_(k, i);
        }
      }
    }
    return parts;
  }

 private:
  int n_energy_;
  std::vector<Harmonic> harmonics_;
  std::vector<Matrix> legendre_;  // by order
  Matrix to_nodes_;
  Matrix wave_;
};

Matrix leading_block(const Matrix& matrix, int rows, int columns) {
  Matrix block(rows, columns);
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < columns; ++j) block(i, j) = matrix(i, j);
  }
  return block;
}

// Adds left·right to the sum, pairing only harmonics of the same order.
void add_equal_orders(const Matrix& left, const Matrix& right, GuidingCentreModes modes,
                      Matrix& sum) {
  const int n = modes.n_energy;
  std::size_t first = 0;
  for (int m = 0; m < modes.n_xi; ++m) {
    const int count = divide_up(modes.n_xi - m, 2);
    Matrix product(count * n, count * n);
    multiply(count * n, count * n, left.columns(), &left.values()[first * left.columns()],
             left.columns(), &right.values()[first], right.columns(), product.values().data(),
             count * n);
    for (int row = 0; row < count * n; ++row) {
      const int mode = (m + 2 * (row / n)) * n + row % n;
      for (int h = 0; h < count; ++h) {
        for (int j = 0; j < n; ++j) sum(mode, (m + 2 * h) * n + j) += product(row, h * n + j);
      }
    }
    first += count * n;
  }
}

}  // namespace

int wave_bandwidth(double phase) {
  // Kapteyn's bound on the Bessel function Jₙ(phase).
  for (int n = static_cast<int>(phase) + 1;; ++n) {
    const double root = std::sqrt(1 - square(phase / n));
    if (std::pow(phase / n * std::exp(root) / (1 + root), n) < 1e-13) return n;
  }
}

Matrix legendre_functions(int order, int degrees, const std::vector<double>& points) {
  const auto step = [order](int l) {
    return std::sqrt((square(l) - square(order)) / (4 * square(l) - 1));
  };
  Matrix table(static_cast<int>(points.size()), degrees);
  for (int k = 0; k < table.rows(); ++k) {
    double previous = 0;
    double current = std::sqrt(0.5);
    for (int m = 1; m <= order; ++m) current *= std::sqrt((1 - square(points[k])) * (1 + 0.5 / m));
    for (int l = order; l < degrees; ++l) {
      table(k, l) = current;
      current = (points[k] * current - step(l) * previous) / step(l + 1);
      previous = table(k, l);
    }
  }
  return table;
}

Matrix gyroaverage(const std::vector<Matrix>& elements, const SpeedBasis& basis,
                   GuidingCentreModes modes, double row_shift, double column_shift) {
  // A degree counts only if both species reach it.
  const double phase = std::min(std::abs(row_shift), std::abs(column_shift)) * basis.limit();
  const int degrees = std::min(static_cast<int>(elements.size()), modes.degrees_needed(phase));
  const ShiftedModes rows(basis, modes, row_shift, degrees);
  const ShiftedModes columns(basis, modes, column_shift, degrees);
  const Matrix from_nodes = transpose(columns.to_nodes());

  Matrix sum(modes.size(), modes.size());
  for (int l = 0; l < degrees; ++l) {
    const Matrix element = leading_block(elements[l], rows.to_nodes().rows(), from_nodes.rows());
    const Matrix parts = columns.at_degree(l);
    const Matrix left = transpose(row_shift == column_shift ? parts : rows.at_degree(l));
    add_equal_orders(left, rows.to_nodes() * element * from_nodes * parts, modes, sum);
  }
  return sum;
}

}  // namespace larmor
