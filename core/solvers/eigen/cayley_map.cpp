#include "solvers/eigen/cayley_map.hpp"

#include "runtime/support/error.hpp"
#include "solvers/eigen/arnoldi.hpp"

namespace larmor {

// T·h = h + (σ − L)⁻¹·L·h. In this form the inverse's error is in proportion to the mode's rate.
// The inverse is usually good enough as it is, so only a sample of the calls find out.
Distribution CayleyMap::apply(const Distribution& h) {
  constexpr int sampled_at_first = 4;
  constexpr int sample_period = 8;
  Distribution result = equation_.inverse(equation_.apply(h));
  if (needs_correction_ || calls_ < sampled_at_first || calls_ % sample_period == 0) {
    result = corrected(std::move(result));
  }
  ++calls_;
  result.add(1, h);
  return result;
}

// GMRES for inverse·(σ − L)·x = estimate.
Distribution CayleyMap::corrected(Distribution estimate) {
  const auto product = [&](const Distribution& x) {
    return equation_.inverse(combination(shift_, x, -1, equation_.apply(x)));
  };
  Arnoldi space(equation_.fields, product, std::move(estimate), most_corrections);
  while (space.can_step() && !(space.hidden_share(0) <= tolerance_)) space.step();
  if (!(space.hidden_share(0) <= tolerance_)) {
    throw NumericalError("a linear solve did not converge");
  }
  needs_correction_ = needs_correction_ || space.steps() > 1;
  return space.solution();
}

}  // namespace larmor
