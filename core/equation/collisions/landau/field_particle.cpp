#include "equation/collisions/landau/field_particle.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/support/math.hpp"

namespace larmor {
namespace {

std::vector<double> scaled(std::vector<double> values, double factor) {
  for (double& value : values) value *= factor;
  return values;
}

// For each reach r, the table over (n, j) of ∫ (s/r)ⁿ pⱼ(s) exp(−s²) ds from 0 to r.
std::vector<Matrix> multipole_moments(const SpeedBasis& basis, int orders,
                                      const std::vector<double>& reaches) {
  const Quadrature rule = rule_up_to(basis.nodes_needed(orders), 1);
  Matrix powers(orders, static_cast<int>(rule.nodes.size()));
  for (int n = 0; n < orders; ++n) {
    for (int k = 0; k < powers.columns(); ++k) {
      powers(n, k) = rule.weights[k] * std::pow(rule.nodes[k], n);
    }
  }
  std::vector<Matrix> moments;
  moments.reserve(reaches.size());
  for (const double reach : reaches) {
    moments.push_back(reach * (powers * basis.times_maxwellian(scaled(rule.nodes, reach))));
  }
  return moments;
}

// The Rosenbluth potentials of the slower particles (columns), felt by the faster ones (rows),
// whose thermal speed is the unit and is speed_ratio times the others'.
//
// Each side enters both as f = p·exp(−u²) and through the gradient of a Maxwellian that stops at
// the limit, as f̃ = (2·steepness + δ(u − limit)/limit)·f. Steepness is that side's temperature
// over the temperature of the species that is being acted on.
std::vector<Matrix> potentials(const SpeedBasis& basis, int degrees, double speed_ratio,
                               double fast_steepness, double slow_steepness) {
  const double limit = basis.limit();
  const double edge = limit / speed_ratio;
  const int inside = basis.nodes_needed(degrees);
  Quadrature rule = rule_with_edge(inside, edge, limit);
  std::vector<double> gradient_weights = scaled(rule.weights, 2 * fast_steepness);
  rule.nodes.push_back(limit);
  rule.weights.push_back(0);
  gradient_weights.push_back(1 / limit);
  const int count = static_cast<int>(rule.nodes.size());

  // Nodes beyond the edge see all the slower particles, and share the last table.
  std::vector<double> reaches = scaled(rule.nodes, speed_ratio);
  reaches.resize(inside);
  reaches.push_back(limit * std::min(speed_ratio, 1.0));
  const std::vector<Matrix> moments = multipole_moments(basis, degrees + 4, reaches);

  // Where the two species' limits coincide, each counts as the slower for half of the shell.
  const double shell_share = edge == limit ? 0.5 : static_cast<double>(edge < limit);
  const Matrix shell = shell_share / limit * basis.times_maxwellian({limit});
  const Matrix fast = transpose(basis.times_maxwellian(rule.nodes));

  std::vector<Matrix> elements;
  for (int l = 0; l < degrees; ++l) {
    const double far_coefficient = -(l + 1.0) * (l + 2) / (2 * (2 * l + 3));
    const double near_coefficient = l * (l - 1.0) / (2 * (2 * l - 1));
    Matrix felt(count, basis.size());
    for (int k = 0; k < count; ++k) {
      const double u = rule.nodes[k];
      const Matrix& moment = moments[std::min(k, inside)];
      const double ratio = std::min(edge / u, 1.0);
      const double factor = -std::pow(ratio, l + 2) * u * square(u) / (2 * l + 1);
      for (int j = 0; j < basis.size(); ++j) {
        const auto gradient_moment = [&](int order) {
          return square(speed_ratio) *
                 (2 * slow_steepness * moment(order, j) + (k < inside ? 0 : shell(0, j)));
        };
        const double near = gradient_moment(l + 2);
        const double far = gradient_moment(l + 4) * square(ratio);
        const double curvature = square(u) * (far_coefficient * far + near_coefficient * near);
        felt(k, j) = factor * (gradient_weights[k] * (curvature + (l + 1) * moment(l + 2, j)) -
                               rule.weights[k] * l * near);
      }
    }
    elements.push_back(fast * felt);
  }
  return elements;
}

}  // namespace

Matrix field_particle_contact(const SpeedBasis& basis, double speed_ratio,
                              double temperature_ratio) {
  Quadrature rule = rule_up_to(basis.nodes_needed(0), basis.limit() / std::max(speed_ratio, 1.0));
  for (std::size_t k = 0; k < rule.nodes.size(); ++k) {
    rule.weights[k] *= temperature_ratio * speed_ratio * square(rule.nodes[k]);
  }
  return integrate_products(basis.times_maxwellian(rule.nodes), rule.weights,
                            basis.times_maxwellian(scaled(rule.nodes, speed_ratio)));
}

std::vector<Matrix> field_particle_from_slower(const SpeedBasis& basis, int degrees,
                                               double speed_ratio, double temperature_ratio) {
  std::vector<Matrix> elements = potentials(basis, degrees, speed_ratio, 1, 1 / temperature_ratio);
  for (Matrix& element : elements) element *= temperature_ratio;
  return elements;
}

std::vector<Matrix> field_particle_from_faster(const SpeedBasis& basis, int degrees,
                                               double speed_ratio, double temperature_ratio) {
  std::vector<Matrix> elements =
      potentials(basis, degrees, 1 / speed_ratio, 1 / temperature_ratio, 1);
  for (Matrix& element : elements) element = temperature_ratio / speed_ratio * transpose(element);
  return elements;
}

}  // namespace larmor
