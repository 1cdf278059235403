#include "equation/collisions/landau/test_particle.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/support/math.hpp"

namespace larmor {
namespace {

// The diffusion tensor ∇∇G, where G(w) = ½∫ |w − s| exp(−s²) d³s/4π over s < limit.
struct DiffusionTensor {
  double across;  // G′/w
  double along;   // G″
};

// The closed forms in erf cancel badly for an ion among electrons; these integrals do not.
DiffusionTensor diffusion_tensor(double speed, double limit, const Quadrature& unit_rule) {
  const double reach = std::min(speed, limit);
  double second = 0;
  double fourth = 0;
  for (std::size_t k = 0; k < unit_rule.nodes.size(); ++k) {
    const double energy = square(reach * unit_rule.nodes[k]);
    const double shell = reach * unit_rule.weights[k] * energy * std::exp(-energy);
    second += shell / speed;
    fourth += shell * energy / (speed * square(speed));
  }
  const double faster = (std::exp(-square(reach)) - std::exp(-square(limit))) / 2;
  return {second / 2 - fourth / 6 + faster / 3, (fourth + faster) / 3};
}

}  // namespace

TestParticle test_particle(const SpeedBasis& basis, double speed_ratio, double temperature_ratio) {
  const double limit = basis.limit();
  const Quadrature unit_rule = rule_up_to(basis.nodes_needed(0), 1);
  const Quadrature rule = rule_with_edge(basis.nodes_needed(0), limit / speed_ratio, limit);

  std::vector<double> across;
  std::vector<double> along;
  std::vector<double> drag;
  for (std::size_t k = 0; k < rule.nodes.size(); ++k) {
    const double u = rule.nodes[k];
    const DiffusionTensor tensor = diffusion_tensor(speed_ratio * u, limit, unit_rule);
    const double weight = -speed_ratio * rule.weights[k] * std::exp(-square(u));
    across.push_back(weight * tensor.across);
    along.push_back(weight * square(u) * tensor.along);
    drag.push_back(2 * u * (temperature_ratio - 1) * along.back());
  }
  const Matrix value = basis.values(rule.nodes);
  const Matrix slope = basis.derivatives(rule.nodes);
  return {integrate_products(value, across, value),
          integrate_products(slope, along, slope) + integrate_products(slope, drag, value)};
}

}  // namespace larmor
