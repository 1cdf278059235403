#pragma once

namespace larmor {

// An upwind scheme of order 2·half_order − 1, as a centred derivative plus a dissipative filter,
// for unit spacing. Entry `reach + d` multiplies the value d points ahead.
struct UpwindStencil {
  static constexpr int reach = 4;
  static constexpr int width = 2 * reach + 1;

  explicit UpwindStencil(int half_order);

  // What the filter multiplies exp(i·phase·j) by.
  double damping(double phase) const;

  // What the derivative multiplies it by, over i.
  double wavenumber(double phase) const;

  double derivative[width]{};
  double filter[width]{};
};

}  // namespace larmor
