#include "equation/collisions/landau/speed_basis.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/support/math.hpp"

namespace larmor {

SpeedBasis::SpeedBasis(int size, double limit, double power)
    : limit_(limit), power_(power), recurrence_(maxwell_recurrence(size, limit, power)) {}

Matrix SpeedBasis::values(const std::vector<double>& speeds) const {
  const auto& [total_weight, centre, coupling] = recurrence_;
  Matrix table(static_cast<int>(speeds.size()), size());
  for (int k = 0; k < table.rows(); ++k) {
    table(k, 0) = 1 / std::sqrt(total_weight);
    for (int n = 0; n + 1 < size(); ++n) {
      const double back = n == 0 ? 0 : coupling[n - 1] * table(k, n - 1);
      table(k, n + 1) = ((speeds[k] - centre[n]) * table(k, n) - back) / coupling[n];
    }
  }
  return table;
}

Matrix SpeedBasis::derivatives(const std::vector<double>& speeds) const {
  const auto& [total_weight, centre, coupling] = recurrence_;
  const Matrix value = values(speeds);
  Matrix table(value.rows(), size());
  for (int k = 0; k < table.rows(); ++k) {
    for (int n = 0; n + 1 < size(); ++n) {
      const double back = n == 0 ? 0 : coupling[n - 1] * table(k, n - 1);
      table(k, n + 1) = (value(k, n) + (speeds[k] - centre[n]) * table(k, n) - back) / coupling[n];
    }
  }
  return table;
}

Matrix SpeedBasis::times_maxwellian(const std::vector<double>& speeds) const {
  Matrix table = values(speeds);
  for (int k = 0; k < table.rows(); ++k) {
    const double maxwellian = std::exp(-square(speeds[k]));
    for (int n = 0; n < size(); ++n) table(k, n) *= maxwellian;
  }
  return table;
}

int SpeedBasis::nodes_needed(int degree) const {
  return size() + degree / 2 + 16 + static_cast<int>(5 * limit_);
}

Quadrature rule_with_edge(int count, double edge, double limit) {
  Quadrature rule = gauss_legendre(count);
  const double half_width = std::min(edge, limit) / 2;
  for (double& node : rule.nodes) node = half_width * (node + 1);
  for (double& weight : rule.weights) weight *= half_width;
  if (edge >= limit) return rule;

  // For ions seen by electrons the edge is close to the pole at 0, so space the rest in log u.
  const Quadrature outer = gauss_legendre(2 * count);
  const double half_span = std::log(limit / edge) / 2;
  for (std::size_t k = 0; k < outer.nodes.size(); ++k) {
    rule.nodes.push_back(edge * std::exp(half_span * (outer.nodes[k] + 1)));
    rule.weights.push_back(outer.weights[k] * half_span * rule.nodes.back());
  }
  return rule;
}

Matrix integrate_products(Matrix left, const std::vector<double>& weights, const Matrix& right) {
  for (int k = 0; k < left.rows(); ++k) {
    for (int i = 0; i < left.columns(); ++i) left(k, i) *= weights[k];
  }
  return transpose(left) * right;
}

}  // namespace larmor
