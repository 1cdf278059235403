#include "equation/nonlinear/flow_meter.hpp"

#include <algorithm>

#include "equation/nonlinear/transposed_bracket.hpp"

namespace larmor {

FlowMeter::FlowMeter(const PhaseSpace& space, int most_sources)
    : space_(space),
      theta_(space.decomposition.bracket(space.team.position).theta),
      view_{},
      fastest_speed_(
          space.model.parallel_speed(space.model.velocity.unpack(space.model.fastest_velocity()))) {
  if (theta_.count == 0) return;
  const Model& model = space.model;
  Device& device = space.device;
  const std::size_t points = static_cast<std::size_t>(theta_.count) * model.plane_size();
  tracer_ = {device, 1};
  ones_ = {device, std::vector<double>(points, 1)};
  view_ = {.n_radial = model.spectrum.n_radial,
           .n_toroidal = model.spectrum.n_toroidal,
           .n_theta = theta_.count,
           .n_points = static_cast<int>(points),
           .n_field = model.n_field(),
           .n_species = 1,
           .pairs_per_species = 1,
           .first_pair = 0,
           .n_pairs = 1,
           .pairs = tracer_.data(),
           .inverse_field = ones_.data(),
           .bessel_zero = ones_.data(),
           .bessel_disc = ones_.data()};
  if (space.team.toroidal.size() > 1) gathered_fields_ = {device, points * model.n_field()};
  bracket_ = make_bracket(device, {view_.n_radial, view_.n_toroidal, view_.n_theta, view_.n_field,
                                   1, space.precision(), most_sources});
  // Enough to come within a few per cent of the eigenvalue.
  constexpr int lanczos_steps = 12;
  lanczos_.emplace(space, Interval{0, view_.n_toroidal}, std::vector<Lanczos::Plane>{{1, 1}},
                   2 * theta_.count, lanczos_steps);
}

// Toroidal ranks hold some modes at every θ, and measure every mode at some θ.
const Complex* FlowMeter::fields_in_planes(const Buffer<Complex>& fields) {
  if (space_.team.toroidal.size() == 1) return fields.data();
  const Model& model = space_.model;
  const std::vector<Complex> own = fields.download();
  const Offset piece = Offset{space_.block.toroidal.count} * model.spectrum.n_radial;
  const Offset before = Offset{space_.block.toroidal.first} * model.spectrum.n_radial;
  std::vector<Complex> all(static_cast<std::size_t>(model.n_field()) * model.n_points());
  for (Offset plane = 0; plane < Offset{model.n_field()} * model.n_theta(); ++plane) {
    std::copy_n(own.begin() + plane * piece, piece,
                all.begin() + plane * model.plane_size() + before);
  }
  space_.team.toroidal.sum(all);
  for (Offset f = 0; f < model.n_field(); ++f) {
    const auto first =
        all.begin() + f * model.n_points() + Offset{theta_.first} * model.plane_size();
    gathered_fields_.upload({first, first + view_.n_points}, f * view_.n_points);
  }
  return gathered_fields_.data();
}

std::vector<double> FlowMeter::rates(const Buffer<Complex>& fields, double share_of_speed) {
  const Complex* planes = fields_in_planes(fields);
  std::vector<double> rates(space_.model.n_theta());
  if (lanczos_) {
    VelocityPair tracer{};
    tracer.parallel_speed = share_of_speed * fastest_speed_;
    tracer_.upload({tracer});
    const double strength = BracketStrength(space_.model).general;
    space_.device.begin_phase(Phase::nonlinear);
    const std::vector<double> both = lanczos_->rates([&](StatePointer h, StatePointer out) {
      bracket_->advance({view_, h, planes, 0, 1, 0, theta_.count, nullptr, strength, strength,
                         StageUpdate::storing(out)},
                        nullptr);
    });
    for (int t = 0; t < theta_.count; ++t)
      rates[theta_.first + t] = std::max(both[t], both[theta_.count + t]);
  }
  space_.team.all.max(rates);
  return rates;
}

}  // namespace larmor
