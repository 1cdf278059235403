#include "solvers/stepping/stage_meter.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/support/math.hpp"
#include "solvers/stepping/step_kernels.hpp"

namespace larmor {

// The fastest waves are the shortest, and stand out sooner among those.
StageMeter::StageMeter(const PhaseSpace& space)
    : space_(space),
      weights_(space.point_table([&spectrum = space.model.spectrum](int /*t*/, int n, int p) {
        return square(square(2.0 * spectrum.radial_number(p) / spectrum.n_radial) +
                      square(1.0 * n / spectrum.n_toroidal));
      })),
      of_states_(space.device, space.per_point(space.model.n_field())),
      of_slopes_(space.device, of_states_.size()),
      norms_(space.device, space.model.n_field()) {}

void StageMeter::record(const Tableau& method, int stage, const Complex* fields) {
  // Δt·f(u₁) = (u₂ − u₀)/a₂₁ and Δt·f(u₂) = (u₃ − u₀)/a₃₂.
  const double first = 1 / method.stages[1][1];
  const double second = 1 / method.stages[2][2];
  const double in_states[] = {0, -1, 1, 0};
  const double in_slopes[] = {first - second, 0, -first, second};
  const PhaseSpaceView& view = space_.view();
  space_.device.begin_phase(Phase::fields);
  space_.device.launch(AddStageFields{
      view.n_points, view.n_field, stage == 0, fields, in_states[stage], in_slopes[stage],
      of_states_.data(), of_slopes_.data(), stage == last_stage ? weights_.data() : nullptr});
  if (stage < last_stage) return;
  norms_.zero();
  space_.device.accumulate(of_slopes_.data(), view.n_points, view.n_field, norms_.data());
}

double StageMeter::phase_per_step() {
  std::vector<Complex> norms = norms_.download();
  // Every velocity rank has the fields, which multiplies both sizes alike.
  space_.team.all.sum(norms);
  double most = 0;
  for (const Complex& norm : norms) {
    if (norm.im > 0) most = std::max(most, std::sqrt(norm.re / norm.im));
  }
  return most;
}

}  // namespace larmor
