#include "equation/nonlinear/orbit_meter.hpp"

#include <algorithm>
#include <cmath>

namespace larmor {
namespace {

// Enough to come within about 1% of the eigenvalue in turbulence.
constexpr int lanczos_steps = 16;

// The fastest eigenvectors have the wavelength in θ that streams fastest, of about three cells.
std::vector<Lanczos::Plane> planes_along(const FieldLine& line) {
  std::vector<Lanczos::Plane> planes(line.size());
  for (int t = 0; t < line.size(); ++t) planes[t] = {std::cos(2.0 * t), line.g_theta[t]};
  return planes;
}

}  // namespace

OrbitMeter::OrbitMeter(const PhaseSpace& home, int most_sources)
    : tracer_(PhaseSpace::fastest_guiding_centres(home)),
      linear_(tracer_, {.streaming = true, .drifts = true, .shear = true, .dissipation = false}),
      no_fields_(home.device, home.per_point(std::max(home.view().n_field, home.view().n_species))),
      lanczos_(tracer_, tracer_.block.toroidal, planes_along(home.model.line), 2, lanczos_steps,
               home.team.toroidal) {
  const PhaseSpaceView& view = tracer_.view();
  if (home.team.toroidal.size() > 1) {
    transposed_bracket_.emplace(tracer_, 1);
  } else {
    bracket_ = make_bracket(home.device, {view.n_radial, view.n_toroidal, view.n_theta,
                                          view.n_field, 1, home.precision(), most_sources});
  }
}

double OrbitMeter::rate(const Complex* fields) {
  const Batch pair{0, 1};
  const BracketStrength strength(tracer_.model);
  if (transposed_bracket_) transposed_bracket_->share_fields(fields);
  std::vector<double> rates = lanczos_.rates([&](StatePointer h, StatePointer out) {
    if (transposed_bracket_) transposed_bracket_->start(h, pair);
    linear_.evaluate({h, no_fields_.data(), no_fields_.data(), nullptr}, pair, out);
    if (transposed_bracket_) return transposed_bracket_->add_to(out);
    tracer_.device.begin_phase(Phase::nonlinear);
    bracket_->advance({tracer_.view(), h, fields, 0, 1, 0, tracer_.view().n_theta, out,
                       strength.general, strength.zonal, StageUpdate::storing(out)},
                      nullptr);
  });
  tracer_.team.all.max(rates);
  return std::ranges::max(rates);
}

}  // namespace larmor
