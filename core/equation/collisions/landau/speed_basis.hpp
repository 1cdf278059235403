#pragma once

#include <vector>

#include "problem/grids/quadrature.hpp"
#include "runtime/support/matrix.hpp"

namespace larmor {

// Polynomials p₀, p₁, … of speed, orthonormal under u^power exp(−u²) on [0, limit]. Tables have a
// row for each speed and a column for each polynomial.
class SpeedBasis {
 public:
  SpeedBasis(int size, double limit, double power);

  int size() const { return static_cast<int>(recurrence_.centre.size()); }
  double limit() const { return limit_; }

  Matrix values(const std::vector<double>& speeds) const;
  Matrix derivatives(const std::vector<double>& speeds) const;
  Matrix times_maxwellian(const std::vector<double>& speeds) const;  // p(u)·exp(−u²)

  // Gauss's rule for the weight under which the polynomials are orthonormal.
  Quadrature gauss_rule(int count) const { return gauss_maxwell(count, limit_, power_); }

  // Nodes that a Gauss-Legendre rule needs for two polynomials, two Maxwellians and u^degree.
  int nodes_needed(int degree) const;

 private:
  double limit_;
  double power_;
  Recurrence recurrence_;
};

// A rule for ∫ du over [0, limit] of a function that has a kink at `edge`, and falls as a power of
// u beyond it. The first `count` nodes lie below the edge.
Quadrature rule_with_edge(int count, double edge, double limit);

inline Quadrature rule_up_to(int count, double limit) {
  return rule_with_edge(count, limit, limit);
}

// Σₖ weights[k]·left(k, i)·right(k, j)
Matrix integrate_products(Matrix left, const std::vector<double>& weights, const Matrix& right);

}  // namespace larmor
