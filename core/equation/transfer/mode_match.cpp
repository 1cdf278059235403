#include "equation/transfer/mode_match.hpp"

#include <algorithm>
#include <cmath>

namespace larmor {
namespace {

// A tie goes outwards, however the ratio was rounded.
int nearest_number(double number) {
  return static_cast<int>(std::lround(std::clamp(number * (1 + 1e-9), -1e9, 1e9)));
}

std::optional<int> partner_number(int number, double ratio) {
  const int partner = nearest_number(number * ratio);
  return nearest_number(partner / ratio) == number ? std::optional(partner) : std::nullopt;
}

std::optional<int> radial_index(const SpectralGrid& grid, int n, int number) {
  const int p = number - grid.first_radial;
  return p >= 0 && p < grid.n_radial && !grid.is_unused(n, p) ? std::optional(p) : std::nullopt;
}

}  // namespace

ModeMatch::ModeMatch(const Model& before, const Model& after)
    : before_(before.spectrum),
      after_(after.spectrum),
      is_mirrored_(before_.ky(1) * before_.rho * after_.ky(1) * after_.rho < 0),
      toroidal_ratio_(std::abs(after_.ky(1) * after_.rho / (before_.ky(1) * before_.rho))),
      radial_ratio_((is_mirrored_ ? -1 : 1) * (after_.rho / after_.length) /
                    (before_.rho / before_.length)) {}

std::optional<int> ModeMatch::old_toroidal(int n) const {
  const std::optional<int> partner = partner_number(n, toroidal_ratio_);
  return partner && *partner < before_.n_toroidal ? partner : std::nullopt;
}

std::optional<int> ModeMatch::old_radial(int n, int p) const {
  const std::optional<int> old_n = old_toroidal(n);
  const std::optional<int> partner = partner_number(after_.radial_number(p), radial_ratio_);
  if (!old_n || !partner || after_.is_unused(n, p)) return std::nullopt;
  return radial_index(before_, *old_n, *partner);
}

// A zonal mode stands for no wave, however long.
std::optional<int> ModeMatch::new_toroidal(int old_n) const {
  const int n = old_n == 0 ? 0 : std::max(1, nearest_number(old_n / toroidal_ratio_));
  return n < after_.n_toroidal ? std::optional(n) : std::nullopt;
}

std::optional<int> ModeMatch::new_radial(int n, int old_p) const {
  return radial_index(after_, n, nearest_number(before_.radial_number(old_p) / radial_ratio_));
}

double ModeMatch::crowding() const {
  return std::max(1.0, toroidal_ratio_) * std::max(1.0, std::abs(radial_ratio_));
}

}  // namespace larmor
