#pragma once

#include <optional>

#include "problem/model/model.hpp"

namespace larmor {

// Pairs the Fourier modes of two boxes by kx·ρ and ky·ρ. Two modes are a pair if each is the
// other's nearest, so no mode is used twice, and the way back finds the same pairs.
class ModeMatch {
 public:
  ModeMatch(const Model& before, const Model& after);

  // The partner of a new toroidal mode, and of a radial mode in that.
  std::optional<int> old_toroidal(int n) const;
  std::optional<int> old_radial(int n, int p) const;

  // The new mode that stands for an old one, which may have another partner. There is none beyond
  // the new grid.
  std::optional<int> new_toroidal(int old_n) const;
  std::optional<int> new_radial(int n, int old_p) const;

  // Whether ky·ρ has changed its sign, so that a mode's partner is the conjugate of the old one.
  bool is_mirrored() const { return is_mirrored_; }

  // How many old modes a new one stands for, on average.
  double crowding() const;

 private:
  const SpectralGrid& before_;
  const SpectralGrid& after_;
  bool is_mirrored_;
  double toroidal_ratio_;  // of the new spacing to the old
  double radial_ratio_;
};

}  // namespace larmor
