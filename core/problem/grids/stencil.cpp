#include "problem/grids/stencil.hpp"

#include <cmath>

namespace larmor {

// With m = half_order and b(d) = (−1)^d · m!² / ((m + d)!·(m − d)!), the derivative is −b/d and
// the filter is b/m. Their sum vanishes m points ahead, which is what makes the scheme upwind.
UpwindStencil::UpwindStencil(int half_order) {
  double binomial = 1;
  filter[reach] = 1.0 / half_order;
  for (int d = 1; d <= half_order; ++d) {
    binomial *= -static_cast<double>(half_order - d + 1) / (half_order + d);
    derivative[reach + d] = -binomial / d;
    derivative[reach - d] = binomial / d;
    filter[reach + d] = filter[reach - d] = binomial / half_order;
  }
}

double UpwindStencil::damping(double phase) const {
  // The filter sums to zero, so this form is exactly zero at zero phase.
  double sum = 0;
  for (int d = 1; d <= reach; ++d) sum += 2 * filter[reach + d] * (std::cos(d * phase) - 1);
  return sum;
}

double UpwindStencil::wavenumber(double phase) const {
  double sum = 0;
  for (int d = -reach; d <= reach; ++d) sum += derivative[reach + d] * std::sin(d * phase);
  return sum;
}

}  // namespace larmor
