#include "solvers/eigen/cayley_map.hpp"

#include "runtime/support/error.hpp"
#include "solvers/eigen/arnoldi.hpp"

namespace larmor {

// T·h = h + (σ − L)⁻¹·L·h. In this form the inverse's error is in proportion to the mode's rate.
// The inverse is usually good enough as it is, so only a sample of the calls find out.
Distribution CayleyMap::apply(const Distribution& h) {
  constexpr int sampled_at_first = 4;
  constexpr int sample_period = 8;
  Distribution result = inverse_.apply(equation_.apply(h));
  if (needs_correction_ || calls_ < sampled_at_first || calls_ % sample_period == 0) {
    result = corrected(result);
  }
  ++calls_;
  add_scaled(1, h, result);
  return result;
}

// GMRES for inverse·(σ − L)·x = estimate.
Distribution CayleyMap::corrected(const Distribution& estimate) {
  const auto product = [&](const Distribution& x) {
    Distribution shifted(x.size());
    add_scaled(shift_, x, shifted);
    add_scaled(-1, equation_.apply(x), shifted);
    return inverse_.apply(std::move(shifted));
  };
  Arnoldi<float> space(equation_.fields, product, estimate, most_corrections);
  while (space.can_step() && !(space.hidden_share(0) <= tolerance_)) space.step();
  if (!(space.hidden_share(0) <= tolerance_)) {
    throw NumericalError("a linear solve did not converge");
  }
  needs_correction_ = needs_correction_ || space.steps() > 1;
  return space.solution();
}

}  // namespace larmor
