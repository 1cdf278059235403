#include "equation/collisions/collision_scratch.hpp"

#include <algorithm>
#include <cassert>

#include "runtime/support/math.hpp"

namespace larmor {
namespace {

Offset row_size(const Block& block) { return Offset{block.slices.count} * block.radial.count; }

}  // namespace

CollisionScratch CollisionScratch::in(const StateBuffer& first, const StateBuffer& second) {
  return {first.as_doubles(), second.as_doubles(), first.size_as_doubles()};
}

CollisionScratch CollisionScratch::in_halves_of(const StateBuffer& buffer) {
  const Offset half = buffer.size_as_doubles() / 2;
  return {buffer.as_doubles(), buffer.as_doubles() + half, half};
}

// Half a register of floats must still hold one row of doubles.
Offset CollisionScratch::register_size(const Block& block, Precision precision) {
  return std::max(block.size(), precision == Precision::float32 ? 4 * row_size(block) : 0);
}

std::vector<RowWindow> CollisionScratch::windows(const PhaseSpace& space) const {
  const PhaseSpaceView& view = space.view();
  const Offset row = row_size(space.block);
  // A CPU's threads share the rows, so each should have one.
  const auto suitable = std::max<Offset>(space.device.window_bytes() / (2 * sizeof(Complex) * row),
                                         space.device.concurrency());
  const int most = static_cast<int>(std::min({suitable, size / row, Offset{view.n_rows()}}));
  assert(most > 0);

  const int theta_parts = divide_up(view.n_theta, std::max(1, most / view.n_toroidal));
  const int mode_parts = divide_up(view.n_toroidal, most);
  std::vector<RowWindow> result;
  for (int i = 0; i < theta_parts; ++i) {
    const Interval theta = Interval{0, view.n_theta}.share(theta_parts, i);
    for (int j = 0; j < mode_parts; ++j) {
      const Interval modes = Interval{0, view.n_toroidal}.share(mode_parts, j);
      result.push_back(
          {theta.first * view.n_toroidal + modes.first, theta.count * modes.count, view.n_radial});
    }
  }
  return result;
}

}  // namespace larmor
