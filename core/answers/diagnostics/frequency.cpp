#include "answers/diagnostics/frequency.hpp"

#include <cmath>

#include "runtime/device/lanes.hpp"

namespace larmor {

Frequency measure_frequency(const Model& model, int n, const std::vector<Complex>& phi,
                            const std::vector<Complex>& last_phi) {
  constexpr double smallest = 1e-12;
  struct Local {
    double weight;
    Complex frequency;
  };
  std::vector<Local> locals;
  Frequency result{{}, 0, true};
  double total_weight = 0;
  for (int t = 0; t < model.n_theta(); ++t) {
    for (int p = 0; p < model.spectrum.n_radial; ++p) {
      const Complex now = phi[model.point(t, n, p)];
      const Complex before = last_phi[model.point(t, n, p)];
      Local local{OneLane::abs(now), {}};
      if (const double earlier = OneLane::abs(before);
          local.weight > smallest && earlier > smallest) {
        const Complex turn = now * conj(before);
        local.frequency = 1 / model.time_step() *
                          Complex{-std::atan2(turn.im, turn.re), std::log(local.weight / earlier)};
        result.underflow = false;
      }
      result.value += local.weight * local.frequency;
      total_weight += local.weight;
      locals.push_back(local);
    }
  }
  if (result.underflow) return result;

  result.value = 1 / total_weight * result.value;
  Complex scatter{};
  for (const Local& local : locals) {
    const Complex offset = local.frequency - result.value;
    scatter += local.weight * Complex{std::abs(offset.re), std::abs(offset.im)};
  }
  result.spread = OneLane::abs(scatter) / total_weight / OneLane::abs(result.value);
  return result;
}

}  // namespace larmor
