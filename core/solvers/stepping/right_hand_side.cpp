#include "solvers/stepping/right_hand_side.hpp"

#include <algorithm>

#include "runtime/support/math.hpp"
#include "solvers/stepping/stage_plan.hpp"

namespace larmor {

int batch_size_for(const Model& model, const Block& block, int granule, double bytes) {
  // The two slopes, and for the bracket h and χ of both velocities in ±n, padded by half in x.
  const int arrays = model.parameters.nonlinear ? 2 + 12 : 2;
  const double per_granule =
      static_cast<double>(granule * arrays * bytes_per_value(precision_of(model))) *
      block.n_points();
  const int granules = block.pairs().widened(granule).count / granule;
  const int most = static_cast<int>(std::clamp<double>(bytes / per_granule, 1, granules));
  return granule * divide_up(granules, divide_up(granules, most));
}

// Toroidal ranks transpose their batches together, so they must agree on the size.
RightHandSide::RightHandSide(const PhaseSpace& space)
    : space_(space),
      linear_(space),
      batch_size_(static_cast<int>(space.team.toroidal.min(
          batch_size_for(space.model, space.block, linear_.pairs_coupled(),
                         static_cast<double>(space.device.batch_bytes()))))) {
  const PhaseSpaceView& view = space.view();
  const int max_pairs = std::min(batch_size_, view.n_pairs);
  slopes_ = space.state_buffer(space.per_point(2 * max_pairs));
  if (!space.model.parameters.nonlinear) return;
  if (space.team.toroidal.size() > 1) {
    transposed_bracket_.emplace(space, max_pairs);
  } else {
    const StagePlan plan(tableau_of(space.model.parameters.time.integrator));
    bracket_ =
        space.device.make_bracket({view.n_radial, view.n_toroidal, view.n_theta, view.n_field,
                                   max_pairs, space.precision(), plan.most_sources()});
  }
}

void RightHandSide::advance(const Snapshot& state, const StageUpdate& update, Complex* norms,
                            const std::function<void()>& window_done) {
  const Interval held{0, space_.view().n_pairs};
  if (transposed_bracket_) transposed_bracket_->share_fields(state.fields);
  for (int first = -(space_.view().first_pair % linear_.pairs_coupled()); first < held.count;
       first += batch_size_) {
    const Interval pairs = Interval{first, batch_size_} & held;
    const Batch batch{pairs.first, pairs.count};
    if (transposed_bracket_) transposed_bracket_->start(state.h, batch);
    linear_.evaluate(state, batch, slopes_.data());

    if (!bracket_) {
      if (transposed_bracket_) transposed_bracket_->add_to(slopes_.data());
      apply_update(batch, update, norms);
      if (pairs.end() == held.count) window_done();
    } else if (pairs.end() < held.count) {
      apply_bracket(state, batch, space_.block.theta, update, norms);
    } else {
      for (const Interval window : space_.decomposition.moment_windows()) {
        apply_bracket(state, batch, window, update, norms);
        window_done();
      }
    }
  }
}

void RightHandSide::apply_bracket(const Snapshot& state, Batch batch, Interval theta,
                                  const StageUpdate& update, Complex* norms) {
  const BracketStrength strength(space_.model);
  space_.device.begin_phase(Phase::nonlinear);
  bracket_->advance({space_.view(), state.h, state.fields, batch.first, batch.count, theta.first,
                     theta.count, slopes_.data(), strength.general, strength.zonal, update},
                    norms);
}

void RightHandSide::apply_update(Batch batch, const StageUpdate& update, Complex* norms) {
  Device& device = space_.device;
  device.launch(
      ApplyStageUpdate{space_.view(), update, 2 * batch.first, 2 * batch.count, slopes_.data()});
  if (!update.is_last) return;
  device.accumulate(slopes_.data(), static_cast<Offset>(space_.per_point(2 * batch.count)), 1,
                    norms);
}

}  // namespace larmor
