#include "solvers/stepping/stable_steps.hpp"

#include <algorithm>

#include "problem/model/rates.hpp"
#include "solvers/stepping/tableau.hpp"

namespace larmor {
namespace {

// How far a method is stable, as its step times a rate. The margins are for the measurements, which
// err low, and for the flow's growth during a stride.
struct Method {
  std::vector<double> polynomial;
  double linear_reach;  // in any direction of the left half plane
  double flow_reach;    // along the imaginary axis, where the flow's eigenvalues are

  // The longest step, up to `most`, in which none of these eigenvalues grows.
  double stable_step(const std::vector<std::complex<double>>& eigenvalues, double most) const {
    const auto grows = [&](std::complex<double> z) {
      std::complex<double> factor = 0;
      for (const double coefficient : polynomial) factor = factor * z + coefficient;
      return std::norm(factor) > 1 + 1e-12;
    };
    constexpr double margin = 0.96;
    double step = most;
    for (const std::complex<double> eigenvalue : eigenvalues) {
      while (grows(step / margin * eigenvalue)) step *= 0.995;
    }
    return step;
  }
};

// Without margins, the reaches would be 2.61 and 2.83, and 3.11 and 3.85.
const Method& rk4() {
  static const Method method{tableau_of(Integrator::rk4).stability_polynomial(), 2.55, 2.6};
  return method;
}

const Method& five_stages() {
  static const Method method{five_stage_tableau().stability_polynomial(), 3.0, 3.55};
  return method;
}

}  // namespace

StableSteps::StableSteps(const Model& model, double rate_at_rest, const Flow& flow)
    : linear_rate(rate_at_rest + shear_rate(model)),
      streaming_(
          streaming_eigenvalues(model, model.velocity.unpack(model.fastest_velocity()).species)) {
  const AccurateSteps accurate(model);
  care_ = accurate.care;
  move = accurate.move;
  const auto slow_step = [&](const std::vector<double>& rates) {
    double step = accurate.slow;
    for (int t = 0; t < model.n_theta(); ++t)
      step = std::min(step, care_ * rk4().flow_reach / (rates[t] + slow_rate(model, t)));
    return step;
  };
  const std::vector<double> at_rest(model.n_theta());
  const std::vector<double> rates = flow ? flow(1) : at_rest;
  flow_rate = std::ranges::max(rates);
  set_orbit_rate(linear_rate + flow_rate);
  fast = care_ * rk4().linear_reach / rate_at_rest;
  slow = slow_step(rates);

  // Where the flutter is strongest, the fastest particles could grow a little in one slow turn. But
  // two fast steps take them three cells of θ further, so it is the slower ones that set the limit.
  constexpr double share_that_stays = 0.7;
  if (model.n_field() > 1 && slow < slow_step(at_rest) && slow > 2 * fast * share_that_stays) {
    const double longer = std::min(slow_step(flow(share_that_stays)), slow / share_that_stays);
    if (longer > 2 * fast) slow = std::max(slow, longer);
  }

  // Measured on a GPU, where streaming and its fields are a quarter of a stage.
  fast_cost = 0.25 * FastSpecies(model).count / model.plasma.n_species();
}

// The other terms lift the streaming's eigenvalues along the imaginary axis, up to this rate.
void StableSteps::set_orbit_rate(double rate) {
  double highest = 0;
  for (const auto eigenvalue : streaming_) highest = std::max(highest, eigenvalue.imag());
  std::vector<std::complex<double>> lifted;
  for (const auto eigenvalue : streaming_) {
    // They are those of ξ = 1, which is a little faster than any on the grid.
    lifted.push_back(rate < highest ? rate / highest * eigenvalue
                                    : eigenvalue + std::complex<double>(0, rate - highest));
  }
  const auto step = [&](const Method& method) {
    const double most = std::min(method.linear_reach / linear_rate, method.flow_reach / flow_rate);
    return care_ * method.stable_step(lifted, most);
  };
  whole = step(rk4());
  whole_in_five_stages = step(five_stages());
}

void StableSteps::allow_for_wave(double step) {
  slow = std::min(slow, step);
  whole = std::min(whole, step);
  whole_in_five_stages =
      std::min(whole_in_five_stages, step * five_stages().flow_reach / rk4().flow_reach);
}

std::optional<double> StableSteps::step_for_wave(double rate, double step, int stages) const {
  if (!(rate * step > (stages == 5 ? five_stages() : rk4()).flow_reach)) return {};
  // A state that explodes must not make its stride endless.
  return rk4().flow_reach / std::min(rate, 3 * (linear_rate + flow_rate));
}

}  // namespace larmor
