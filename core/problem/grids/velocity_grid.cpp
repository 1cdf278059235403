#include "problem/grids/velocity_grid.hpp"

#include <cmath>
#include <numeric>

#include "problem/grids/quadrature.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

// Weights for the Maxwellian measure u² exp(−u²) du. The tail beyond the grid goes to the last
// node.
std::vector<double> maxwellian_weights(const Quadrature& rule, double limit, double power) {
  std::vector<double> weights;
  for (std::size_t i = 0; i < rule.nodes.size(); ++i) {
    weights.push_back(rule.weights[i] * std::pow(rule.nodes[i], 2 - power));
  }
  const double tail = std::erfc(limit) + 2 * limit * std::exp(-square(limit)) / std::sqrt(pi);
  const double scale = (1 - tail) / std::reduce(weights.begin(), weights.end());
  for (double& weight : weights) weight *= scale;
  weights.back() += tail;
  return weights;
}

}  // namespace

VelocityGrid::VelocityGrid(const Resolution& resolution)
    : n_species(resolution.n_species),
      n_energy(resolution.n_energy),
      n_xi(resolution.n_xi),
      max_energy(resolution.max_energy) {
  const double limit = std::sqrt(max_energy);
  const Quadrature speeds = gauss_maxwell(n_energy, limit, resolution.energy_weight_power);
  speed = speeds.nodes;
  for (const double u : speed) energy.push_back(square(u));
  energy_weight = maxwellian_weights(speeds, limit, resolution.energy_weight_power);
  speed_derivative = differentiation_matrix(speed);

  const Quadrature pitches = gauss_legendre(n_xi);
  for (int i = n_xi / 2; i < n_xi; ++i) {
    for (const double sign : {1.0, -1.0}) {
      xi.push_back(sign * pitches.nodes[i]);
      xi_weight.push_back(pitches.weights[i] / 2);
    }
  }
  xi_derivative = differentiation_matrix(xi);
  lorentz = xi_derivative * xi_derivative;
  for (int i = 0; i < n_xi; ++i) {
    for (int j = 0; j < n_xi; ++j) {
      lorentz(i, j) = (1 - square(xi[i])) * lorentz(i, j) - 2 * xi[i] * xi_derivative(i, j);
    }
  }
}

}  // namespace larmor
