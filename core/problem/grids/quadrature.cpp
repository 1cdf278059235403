#include "problem/grids/quadrature.hpp"

#include <cmath>
#include <numeric>

#include "runtime/support/math.hpp"

namespace larmor {
namespace {

// The nodes are the eigenvalues of the Jacobi matrix. The weights come from Christoffel's sum,
// which, unlike an eigenvector, keeps its relative accuracy far out in a Maxwellian's tail.
Quadrature gauss_rule(const Recurrence& recurrence) {
  Quadrature rule{symmetric_tridiagonal_eigenvalues(recurrence.centre, recurrence.coupling), {}};
  for (const double x : rule.nodes) {
    double previous = 0;
    double current = 1;
    double sum = 1;
    for (std::size_t k = 0; k + 1 < rule.nodes.size(); ++k) {
      const double back = k == 0 ? 0 : recurrence.coupling[k - 1] * previous;
      previous = current;
      current = ((x - recurrence.centre[k]) * current - back) / recurrence.coupling[k];
      sum += square(current);
    }
    rule.weights.push_back(recurrence.total_weight / sum);
  }
  return rule;
}

// For the weight (1 + x)^power on [-1, 1].
Recurrence jacobi_recurrence(int count, double power) {
  Recurrence recurrence{std::pow(2.0, power + 1) / (power + 1), {}, {}};
  for (int k = 0; k < count; ++k) {
    const double m = 2 * k + power;
    recurrence.centre.push_back(k == 0 ? power / (power + 2) : square(power) / (m * (m + 2)));
    recurrence.coupling.push_back(2 * (k + 1) * (k + 1 + power) / (m + 2) /
                                  std::sqrt((m + 1) * (m + 3)));
  }
  return recurrence;
}

// Stieltjes's procedure, for a measure given as a much finer rule.
Recurrence recurrence_of(const Quadrature& measure, int count) {
  const std::size_t size = measure.nodes.size();
  Recurrence recurrence{std::reduce(measure.weights.begin(), measure.weights.end()), {}, {}};
  std::vector<double> previous(size);
  std::vector<double> current(size);
  for (std::size_t i = 0; i < size; ++i) {
    current[i] = std::sqrt(measure.weights[i] / recurrence.total_weight);
  }
  double coupling = 0;
  for (int k = 0; k < count; ++k) {
    double centre = 0;
    for (std::size_t i = 0; i < size; ++i) centre += measure.nodes[i] * square(current[i]);
    double norm = 0;
    for (std::size_t i = 0; i < size; ++i) {
      previous[i] = (measure.nodes[i] - centre) * current[i] - coupling * previous[i];
      norm += square(previous[i]);
    }
    coupling = std::sqrt(norm);
    for (double& value : previous) value /= coupling;
    previous.swap(current);
    recurrence.centre.push_back(centre);
    recurrence.coupling.push_back(coupling);
  }
  return recurrence;
}

}  // namespace

Quadrature gauss_legendre(int count) { return gauss_rule(jacobi_recurrence(count, 0)); }

Recurrence maxwell_recurrence(int count, double limit, double power) {
  // Enough extra nodes that exp(−u²) is a polynomial to rounding.
  const int fine_count = count + 30 + static_cast<int>(8 * limit);
  Quadrature measure = gauss_rule(jacobi_recurrence(fine_count, power));
  for (int i = 0; i < fine_count; ++i) {
    measure.nodes[i] = limit * (measure.nodes[i] + 1) / 2;
    measure.weights[i] *= std::pow(limit / 2, power + 1) * std::exp(-square(measure.nodes[i]));
  }
  return recurrence_of(measure, count);
}

Quadrature gauss_maxwell(int count, double limit, double power) {
  return gauss_rule(maxwell_recurrence(count, limit, power));
}

Matrix interpolation_matrix(const std::vector<double>& nodes, const std::vector<double>& places) {
  Matrix weights(static_cast<int>(places.size()), static_cast<int>(nodes.size()));
  for (int i = 0; i < weights.rows(); ++i) {
    for (int j = 0; j < weights.columns(); ++j) {
      weights(i, j) = 1;
      for (int k = 0; k < weights.columns(); ++k) {
        if (k != j) weights(i, j) *= (places[i] - nodes[k]) / (nodes[j] - nodes[k]);
      }
    }
  }
  return weights;
}

Matrix differentiation_matrix(const std::vector<double>& nodes) {
  const int count = static_cast<int>(nodes.size());
  std::vector<double> product(count, 1.0);
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < count; ++j) {
      if (j != i) product[i] *= nodes[i] - nodes[j];
    }
  }
  Matrix derivative(count, count);
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < count; ++j) {
      if (j == i) continue;
      derivative(i, j) = product[i] / product[j] / (nodes[i] - nodes[j]);
      derivative(i, i) -= derivative(i, j);
    }
  }
  return derivative;
}

}  // namespace larmor
