#include "answers/diagnostics/collect.hpp"

namespace larmor {

std::vector<Complex> collect_modes(const PhaseSpace& space, std::vector<Complex> values,
                                   std::size_t inner, Holders holders) {
  const Team& team = space.team;
  if (holders == Holders::each_velocity_rank) team.velocity.sum_to_root(values);
  if (!team.velocity.is_root() || team.toroidal.size() == 1) return values;

  const std::size_t held = inner * space.block.toroidal.count;
  const std::size_t whole = inner * space.model.spectrum.n_toroidal;
  std::vector<Complex> all(values.size() / held * whole);
  for (std::size_t outer = 0; outer < values.size() / held; ++outer) {
    std::copy_n(&values[outer * held], held,
                &all[outer * whole + inner * space.block.toroidal.first]);
  }
  team.toroidal.sum_to_root(all);
  return all;
}

std::vector<Complex> collect_velocities(const PhaseSpace& space,
                                        const std::vector<Complex>& values) {
  std::vector<Complex> all(space.per_point(space.model.velocity.size()));
  std::copy(values.begin(), values.end(), &all[space.per_point(space.block.slices.first)]);
  space.team.velocity.sum_to_root(all);
  return all;
}

}  // namespace larmor
