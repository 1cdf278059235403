#include "equation/state/decomposition.hpp"

#include <utility>

#include "runtime/support/math.hpp"

namespace larmor {
namespace {

// More would hide little more of the messages' time, and would shorten the kernels.
constexpr int most_windows = 4;

}  // namespace

Decomposition::Decomposition(const Model& model, ProcessGrid process_grid)
    : grid(process_grid),
      whole_{{0, model.velocity.size()},
             {0, model.n_theta()},
             {0, model.spectrum.n_toroidal},
             {0, model.spectrum.n_radial}},
      nonlinear_(model.parameters.nonlinear) {
  // Among equals, the most parts in θ, since each θ has its own matrices to set up and store.
  const auto largest_share = [&](int parts) {
    return divide_up(whole_.theta.count, parts) *
           divide_up(whole_.radial.count, grid.velocity / parts);
  };
  const auto merit = [&](int parts) { return std::pair{-largest_share(parts), parts}; };
  for (int factor = 1; factor * factor <= grid.velocity; ++factor) {
    if (grid.velocity % factor != 0) continue;
    for (const int parts : {factor, grid.velocity / factor}) {
      if (merit(parts) > merit(theta_parts_)) theta_parts_ = parts;
    }
  }

  // A rank that straddles two species joins two sums, so it is spared the adding if others can.
  const int per_species = model.velocity.per_species() / 2;
  for (int s = 0; s < model.plasma.n_species(); ++s) {
    const Interval pairs{s * per_species, per_species};
    SharedSum sum{};
    sum.members = holders_of(pairs);
    const int before = pairs_of(sum.members.first).first < pairs.first ? 1 : 0;
    const int after = pairs_of(sum.members.end() - 1).end() > pairs.end() ? 1 : 0;
    sum.adders = {sum.members.first + before, sum.members.count - before - after};
    if (sum.adders.count < 2) sum.adders = sum.members;
    species_sums_.push_back(sum);
  }
}

ProcessGrid Decomposition::largest_grid(const Model& model) {
  return {model.velocity.size() / 2, model.spectrum.n_toroidal};
}

Interval Decomposition::pairs_of(int velocity_rank) const {
  return whole_.pairs().share(grid.velocity, velocity_rank);
}

Interval Decomposition::holders_of(Interval pairs) const {
  return whole_.pairs().holders(grid.velocity, pairs);
}

Block Decomposition::state(GridPosition at) const {
  const Interval pairs = pairs_of(at.velocity);
  return {{2 * pairs.first, 2 * pairs.count},
          whole_.theta,
          whole_.toroidal.share(grid.toroidal, at.toroidal),
          whole_.radial};
}

Block Decomposition::bracket(GridPosition at) const {
  return {state(at).slices, whole_.theta.share(grid.toroidal, at.toroidal), whole_.toroidal,
          whole_.radial};
}

Block Decomposition::collisions(GridPosition at) const {
  const int radial_parts = grid.velocity / theta_parts_;
  return {whole_.slices, whole_.theta.share(theta_parts_, at.velocity / radial_parts),
          state(at).toroidal, whole_.radial.share(radial_parts, at.velocity % radial_parts)};
}

int Decomposition::collision_columns(Interval velocity_ranks) const {
  const int radial_parts = grid.velocity / theta_parts_;
  const auto below = [&](int rank) {
    const int row = rank / radial_parts;
    return whole_.theta.shares(theta_parts_, {0, row}).count * whole_.radial.count +
           whole_.theta.share(theta_parts_, row).count *
               whole_.radial.shares(radial_parts, {0, rank % radial_parts}).count;
  };
  return below(velocity_ranks.end()) - below(velocity_ranks.first);
}

// Windows of modes each need a copy of the matrices of their θ, so they are the second choice.
bool Decomposition::has_collision_windows_in_theta() const {
  return whole_.theta.count >= 2 * theta_parts_;
}

int Decomposition::n_collision_windows(int toroidal_rank) const {
  if (grid.velocity == 1) return 1;
  return std::min(most_windows, has_collision_windows_in_theta()
                                    ? divide_up(whole_.theta.count, theta_parts_)
                                    : state({0, toroidal_rank}).toroidal.count);
}

Block Decomposition::collision_window(GridPosition at, int window) const {
  Block block = collisions(at);
  Interval& divided = has_collision_windows_in_theta() ? block.theta : block.toroidal;
  divided = divided.share(n_collision_windows(at.toroidal), window);
  return block;
}

int Decomposition::n_bracket_windows(int pairs) { return std::min(most_windows, pairs); }

std::vector<SharedSum> Decomposition::moment_sums(int points, int n_field, bool with_upwind) const {
  std::vector<SharedSum> sums;
  const Interval everyone{0, grid.velocity};
  for (Offset f = 0; f < n_field; ++f) sums.push_back({f * points, points, everyone, everyone});
  if (!with_upwind) return sums;
  Offset slice = n_field;
  for (const SharedSum& sum : species_sums_) {
    sums.push_back({slice++ * points, points, sum.members, sum.adders});
  }
  return sums;
}

std::vector<Interval> Decomposition::moment_windows() const {
  const bool overlaps = nonlinear_ && grid.velocity > 1 && grid.toroidal == 1;
  std::vector<Interval> windows(overlaps ? std::min(most_windows, whole_.theta.count) : 1);
  const int count = static_cast<int>(windows.size());
  for (int i = 0; i < count; ++i) windows[i] = whole_.theta.share(count, i);
  return windows;
}

}  // namespace larmor
