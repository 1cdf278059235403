#include "equation/right_hand_side.hpp"

#include <algorithm>
#include <utility>

#include "runtime/support/math.hpp"

namespace larmor {
namespace {

// The held pairs of the chosen species, in batches that meet at multiples of `granule`.
std::vector<Batch> batches_of(const PhaseSpaceView& view, const TermChoice::Species& species,
                              int granule, int size) {
  std::vector<Batch> batches;
  const int offset = view.first_pair % granule;
  for (int pair = 0; pair < view.n_pairs; ++pair) {
    if (!species[(view.first_pair + pair) / view.pairs_per_species]) continue;
    const bool follows = !batches.empty() && batches.back().first + batches.back().count == pair;
    if (!follows || (offset + pair) % size == 0) batches.push_back({pair, 0});
    ++batches.back().count;
  }
  return batches;
}

// Rewrites an update's one sum, a·slope + w·h + …, as a·(slope + (w/a)·h) + …, and returns w/a.
// Leaves any other update alone, and returns 0.
double move_into_slope(StageUpdate& update, StatePointer h) {
  StageUpdate::Combination& sum = update.combinations[0];
  if (update.n_targets != 1 || update.is_last || sum.of_slope == 0) return 0;
  for (int s = 0; s < update.n_sources; ++s) {
    if (update.sources[s].bytes() != h.bytes()) continue;
    const int last = --update.n_sources;
    update.sources[s] = update.sources[last];
    return std::exchange(sum.of_source[s], sum.of_source[last]) / sum.of_slope;
  }
  return 0;
}

}  // namespace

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

RightHandSide::RightHandSide(const PhaseSpace& space, FieldSolver& field_solver,
                             const TermChoice& terms, int most_sources)
    : space_(space),
      field_solver_(field_solver),
      has_all_species_(terms.species.all()),
      linear_(space, terms),
      collisions_(terms.collisions ? make_collision_rate(space) : nullptr) {
  const PhaseSpaceView& view = space.view();
  const int granule =
      std::max(linear_.pairs_coupled(), collisions_ ? collisions_->pairs_coupled() : 1);
  // Toroidal ranks transpose their batches together, so they must agree on the size.
  const auto size = static_cast<int>(space.team.toroidal.min(batch_size_for(
      space.model, space.block, granule, static_cast<double>(space.device.batch_bytes()))));
  batches_ = batches_of(view, terms.species, granule, size);
  const int max_pairs = std::min(size, view.n_pairs);
  slopes_ = space.state_buffer(space.per_point(2 * max_pairs));

  const bool has_bracket = terms.bracket && space.model.parameters.nonlinear;
  is_one_kernel_ = has_all_species_ && !has_bracket && !collisions_ && linear_.is_one_kernel();
  if (!has_bracket) return;
  if (space.team.toroidal.size() > 1) {
    transposed_bracket_.emplace(space, max_pairs);
  } else {
    bracket_ =
        make_bracket(space.device, {view.n_radial, view.n_toroidal, view.n_theta, view.n_field,
                                    max_pairs, space.precision(), most_sources});
  }
}

void RightHandSide::apply(StatePointer h, StatePointer out) {
  field_solver_.solve(h);
  if (!has_all_species_) {
    space_.device.zero(out.bytes(), space_.state_size() * bytes_per_value(out.precision()));
  }
  evaluate(h, nullptr, {StageUpdate::storing(out), nullptr, false});
}

void RightHandSide::advance(StatePointer h, const Complex* removed_by_source,
                            const StageUpdate& update, Complex* norms) {
  const bool only_stores = update.n_sources == 0 && update.n_targets == 1 && !update.is_last &&
                           update.targets[0].bytes() != h.bytes();
  if (only_stores && is_one_kernel_) {
    return linear_.add_scaled(field_solver_.perturbation(h, removed_by_source),
                              {0, space_.view().n_species}, update.combinations[0].of_slope, {},
                              update.targets[0]);
  }
  // The linear terms have h at hand, so the bracket need not read it again. In floats, that would
  // round h once more.
  StageUpdate shorter = update;
  const bool adds_h = bracket_ && linear_.can_add_h() && h.precision() == Precision::float64;
  const double of_h = adds_h ? move_into_slope(shorter, h) : 0;
  evaluate(h, removed_by_source, {shorter, norms, !update.is_last, of_h});
}

void RightHandSide::evaluate(StatePointer h, const Complex* removed_by_source,
                             const Destination& to) {
  const Perturbation state = field_solver_.perturbation(h, removed_by_source);
  if (transposed_bracket_) transposed_bracket_->share_fields(state.fields);
  if (collisions_) collisions_->share(state);
  linear_.share(state);
  for (const Batch batch : batches_) evaluate_batch(state, batch, to);
}

void RightHandSide::evaluate_batch(const Perturbation& state, Batch batch, const Destination& to) {
  if (transposed_bracket_) transposed_bracket_->start(state.h, batch);
  linear_.evaluate(state, batch, slopes_.data(), to.of_h);
  if (collisions_) collisions_->add_to(state, batch, slopes_.data());
  if (transposed_bracket_) transposed_bracket_->add_to(slopes_.data());

  const bool is_last = batch.first + batch.count == space_.view().n_pairs;
  const auto begin_next_fields = [&] {
    if (is_last && to.begins_next_fields) field_solver_.begin_next_window(to.update.targets[0]);
  };
  if (!bracket_) {
    finish_without_bracket(batch, to);
    begin_next_fields();
  } else if (!is_last) {
    finish_with_bracket(state, batch, space_.block.theta, to);
  } else {
    for (const Interval window : space_.decomposition.moment_windows()) {
      finish_with_bracket(state, batch, window, to);
      begin_next_fields();
    }
  }
}

void RightHandSide::finish_with_bracket(const Perturbation& state, Batch batch, Interval theta,
                                        const Destination& to) {
  const BracketStrength strength(space_.model);
  space_.device.begin_phase(Phase::nonlinear);
  bracket_->advance({space_.view(), state.h, state.fields, batch.first, batch.count, theta.first,
                     theta.count, slopes_.data(), strength.general, strength.zonal, to.update},
                    to.norms);
}

void RightHandSide::finish_without_bracket(Batch batch, const Destination& to) {
  Device& device = space_.device;
  device.launch(
      ApplyStageUpdate{space_.view(), to.update, 2 * batch.first, 2 * batch.count, slopes_.data()});
  if (!to.update.is_last) return;
  device.accumulate(slopes_.data(), static_cast<Offset>(space_.per_point(2 * batch.count)), 1,
                    to.norms);
}

}  // namespace larmor
