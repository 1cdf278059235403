#include "equation/transfer/plane_map.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/support/math.hpp"
#include "runtime/support/parallel.hpp"

namespace larmor {
namespace {

// Multiplied by this, a mode goes on into the next of its line with no jump in phase. It moves the
// box radially, by the same distance for all toroidal modes.
Complex untwisting(const Model& model, int p) {
  const double angle = -2 * pi * model.plasma.shape.safety_factor *
                       model.spectrum.radial_number(p) / model.spectrum.twist;
  return {std::cos(angle), std::sin(angle)};
}

}  // namespace

PlaneMap::PlaneMap(const Model& before, const Model& after, const ModeMatch& match, int n,
                   double scale)
    : old_n_theta_(before.n_theta()),
      n_theta_(after.n_theta()),
      n_radial_(after.spectrum.n_radial),
      is_mirrored_(match.is_mirrored()) {
  // The lines are those of the grid with fewer θ, so that they are the same on the way back.
  const bool follows_old = old_n_theta_ <= n_theta_;
  const Offset shift = follows_old
                           ? Offset{before.spectrum.twist} * match.old_toroidal(n).value_or(0)
                           : Offset{after.spectrum.twist} * n;
  std::map<Offset, Turn> turns;
  for (int p = 0; p < n_radial_; ++p) {
    if (const std::optional<int> old_p = match.old_radial(n, p)) {
      turns[follows_old ? *old_p : p] = {*old_p, p, untwisting(before, *old_p),
                                         scale * conj(untwisting(after, p))};
    }
  }
  const bool is_closed = shift == 0;
  for (const auto& [first, turn] : turns) {
    if (!is_closed && turns.contains(first - shift)) continue;
    std::vector<Turn> line = {turn};
    for (Offset p = first + shift; !is_closed && turns.contains(p); p += shift) {
      line.push_back(turns.at(p));
    }
    maps_.try_emplace(line.size(), old_n_theta_, n_theta_, static_cast<int>(line.size()),
                      is_closed);
    lines_.push_back(std::move(line));
  }
}

ModePart PlaneMap::operator()(const ModePart& old) const {
  ModePart result(old.velocities, n_radial_ * n_theta_);
  parallel_for(old.velocities.count, [&](int i) {
    const std::span<const Complex> from = old.at(old.velocities.first + i);
    const std::span<Complex> to = result.at(old.velocities.first + i);
    std::vector<Complex> values;
    for (const std::vector<Turn>& line : lines_) {
      values.clear();
      for (const Turn& turn : line) {
        for (int t = 0; t < old_n_theta_; ++t) {
          const Complex value = turn.onto_line * from[turn.old_p * old_n_theta_ + t];
          values.push_back(is_mirrored_ ? conj(value) : value);
        }
      }
      values = maps_.at(line.size())(values);
      const Complex* next = values.data();
      for (const Turn& turn : line) {
        for (int t = 0; t < n_theta_; ++t) to[turn.new_p * n_theta_ + t] = turn.off_line * *next++;
      }
    }
  });
  return result;
}

}  // namespace larmor
