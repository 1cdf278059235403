#include "solvers/eigen/line/folded_line.hpp"

#include "equation/linear/coefficients.hpp"

namespace larmor {

FoldedLine::FoldedLine(const Model& model) : reach(model.parameters.dissipation.theta.half_order) {
  const int n_theta = model.n_theta();
  std::vector<int> place_of(model.n_points(), -1);
  // A box of several lengths has several rings.
  for (int first = 0; first < model.spectrum.n_radial; ++first) {
    if (place_of[model.point(0, 0, first)] >= 0) continue;
    std::vector<Place> ring;
    for (int p = first; ring.empty() || p != first; p = radial_index_after(model, 0, p, 1)) {
      for (int t = 0; t < n_theta; ++t) ring.push_back({t, p, model.point(t, 0, p)});
    }
    for (std::size_t k = 0; k < ring.size(); ++k) {
      const Place next = ring[k % 2 == 0 ? k / 2 : ring.size() - 1 - k / 2];
      place_of[next.point] = n_places();
      places_.push_back(next);
    }
  }

  const Complex turn = turn_phase(model, 0);
  for (const auto [theta, p, own_point] : places_) {
    for (int steps = -reach; steps <= reach; ++steps) {
      const int turns = (theta + steps + reach * n_theta) / n_theta - reach;
      const int point =
          model.point(theta + steps - turns * n_theta, 0, radial_index_after(model, 0, p, turns));
      neighbours_.push_back({place_of[point], std::pow(Amplitude(turn.re, turn.im), turns)});
    }
  }
}

}  // namespace larmor
