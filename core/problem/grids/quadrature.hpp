#pragma once

#include <vector>

#include "runtime/support/matrix.hpp"

namespace larmor {

// Nodes ascend.
struct Quadrature {
  std::vector<double> nodes;
  std::vector<double> weights;
};

// Orthonormal polynomials obey coupling[k]·p[k+1] = (x − centre[k])·p[k] − coupling[k−1]·p[k−1],
// from p[0] = 1/√total_weight.
struct Recurrence {
  double total_weight = 0;
  std::vector<double> centre;
  std::vector<double> coupling;
};

// Gauss's rule for ∫ f(x) dx over [-1, 1].
Quadrature gauss_legendre(int count);

// For the weight u^power exp(−u²) on [0, limit], with power > −1.
Recurrence maxwell_recurrence(int count, double limit, double power);

// Gauss's rule for that weight.
Quadrature gauss_maxwell(int count, double limit, double power);

// Takes the values of a polynomial at the nodes to its values at other places.
Matrix interpolation_matrix(const std::vector<double>& nodes, const std::vector<double>& places);

// Takes the values of a polynomial at the nodes to the values of its derivative.
Matrix differentiation_matrix(const std::vector<double>& nodes);

}  // namespace larmor
