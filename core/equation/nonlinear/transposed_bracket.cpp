#include "equation/nonlinear/transposed_bracket.hpp"

#include "runtime/support/math.hpp"

namespace larmor {

BracketStrength::BracketStrength(const Model& model)
    : general(model.spectrum.toroidal_wavenumber * model.spectrum.rho * 2 * pi /
              model.spectrum.length),
      zonal(general * model.parameters.term_scales.zonal_nonlinearity) {}

TransposedBracket::TransposedBracket(const PhaseSpace& home, int max_pairs) : home_(home) {
  const Block block = home.decomposition.bracket(home.team.position).with_slices(home.block.slices);
  const int n_field = home.model.n_field();
  for (int i = 0; i < Decomposition::n_bracket_windows(max_pairs); ++i) {
    transposes_.emplace_back(home.team, home.device, Route::bracket_transpose);
  }
  points_ = std::max(home.block.n_points(), block.n_points());
  // The fields pass through too, in double.
  const Offset field_slices = n_field * sizeof(Complex) / bytes_per_value(home.precision());
  outgoing_ = home.state_buffer(points_ * std::max(Offset{2} * max_pairs, field_slices));
  incoming_ = home.state_buffer(outgoing_.size());
  if (block.size() == 0) return;

  const PhaseSpaceView& view = space_.emplace(home, block).view();
  const int window_pairs = divide_up(max_pairs, Decomposition::n_bracket_windows(max_pairs));
  bracket_ = make_bracket(home.device, {view.n_radial, view.n_toroidal, view.n_theta, n_field,
                                        window_pairs, home.precision()});
  fields_ = {home.device, space_->per_point(n_field)};
  planes_ = home.state_buffer(space_->per_point(2 * window_pairs));
}

Transpose::Division TransposedBracket::by_mode(int slices) const {
  return [this, slices](int rank) {
    return home_.decomposition.state({0, rank}).with_slices({0, slices});
  };
}

Transpose::Division TransposedBracket::by_theta(int slices) const {
  return [this, slices](int rank) {
    return home_.decomposition.bracket({0, rank}).with_slices({0, slices});
  };
}

void TransposedBracket::share_fields(const Complex* fields) {
  const int count = home_.model.n_field();
  home_.device.begin_phase(Phase::nonlinear);
  transposes_[0].start(by_mode(count), by_theta(count), fields, outgoing_.as_doubles(),
                       incoming_.as_doubles());
  transposes_[0].finish(fields_.data());
}

// Counted from the batch's first pair.
Interval TransposedBracket::window(int index) const {
  return Interval{0, batch_.count}.share(n_windows(), index);
}

StatePointer TransposedBracket::part_of(const StateBuffer& messages, Interval pairs) const {
  return messages.data() + points_ * 2 * pairs.first;
}

void TransposedBracket::start(StatePointer h, Batch batch) {
  batch_ = batch;
  home_.device.begin_phase(Phase::nonlinear);
  for (int i = 0; i < n_windows(); ++i) {
    const Interval pairs = window(i);
    transposes_[i].start(by_mode(2 * pairs.count), by_theta(2 * pairs.count),
                         home_.view().slice(h, 2 * (batch.first + pairs.first)),
                         part_of(outgoing_, pairs), part_of(incoming_, pairs));
  }
}

// A GPU's messages travel while finish() waits, so each of those comes after work is queued.
void TransposedBracket::add_to(StatePointer slopes) {
  home_.device.begin_phase(Phase::nonlinear);
  const auto take_back = [&](int i) {
    transposes_[i].finish(home_.view().slice(slopes, 2 * window(i).first), true);
  };
  for (int i = 0; i < n_windows(); ++i) {
    const Interval pairs = window(i);
    transposes_[i].finish(planes_.data());
    if (space_) compute(pairs);
    transposes_[i].start(by_theta(2 * pairs.count), by_mode(2 * pairs.count), planes_.data(),
                         part_of(outgoing_, pairs), part_of(incoming_, pairs));
    if (i > 0) take_back(i - 1);
  }
  take_back(n_windows() - 1);
}

// The planes hold only these pairs, so the tables must start at them too.
void TransposedBracket::compute(Interval pairs) {
  const int first = batch_.first + pairs.first;
  PhaseSpaceView view = space_->view();
  view.pairs += first;
  view.bessel_zero = view.slice(view.bessel_zero, first);
  view.bessel_disc = view.slice(view.bessel_disc, first);
  const BracketStrength strength(home_.model);
  bracket_->advance({view, planes_.data(), fields_.data(), 0, pairs.count, 0, view.n_theta, nullptr,
                     strength.general, strength.zonal, StageUpdate::storing(planes_.data())},
                    nullptr);
}

}  // namespace larmor
