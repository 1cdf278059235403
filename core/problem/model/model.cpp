#include "problem/model/model.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "problem/model/rates.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

using std::numbers::sqrt2;

// The terms that each rotation model keeps.
struct RotationTerms {
  explicit RotationTerms(RotationModel model)
      : first_order(model == RotationModel::coriolis || model == RotationModel::sonic),
        pressure(model == RotationModel::sonic || model == RotationModel::centrifugal_only),
        trapping(pressure || model == RotationModel::centrifugal_trapping_only),
        drift(pressure || model == RotationModel::centrifugal_drift_only) {}

  bool first_order;
  bool pressure;
  bool trapping;
  bool drift;
};

Motion motion_of(const Model& model, int theta, int s) {
  const RotationTerms terms(model.parameters.rotation_model);
  const Plasma& plasma = model.plasma;
  const Species& species = plasma.species[s];
  const SurfacePoint& at = model.line.points[theta];
  const double major_radius = plasma.shape.major_radius;
  const double connection = plasma.shape.safety_factor * major_radius;
  const double rho = model.spectrum.rho;
  const double speed = species.thermal_speed;
  const double inertia = rho * species.mass / (species.charge * at.field);

  // The drift across the surface, and within it, from a force with these two components.
  const auto drift = [&](double strength, double tangential, double normal) {
    return Drift{-strength * inertia * at.grad_r * tangential,
                 -strength * inertia * at.g_q * (normal + at.integrated_shear * tangential)};
  };

  Motion motion;
  motion.streaming = sqrt2 * speed / (connection * model.line.g_theta[theta]);
  motion.mirror = -speed / sqrt2 * at.field_dtheta / (at.field * connection * at.g_theta);
  motion.acceleration = -speed / sqrt2 * model.asymmetry.parallel_force(theta, s);
  motion.magnetic = drift(square(speed) / major_radius, at.geodesic_curvature,
                          at.normal_curvature + at.pressure_curvature);
  motion.pressure_drift =
      drift(-2 * square(speed) / major_radius, 0, at.pressure_curvature).toroidal;

  const double toroidal_share = at.toroidal_field / at.field;
  if (terms.first_order) {
    motion.coriolis = drift(2 * sqrt2 * speed * plasma.flow.mach / major_radius, at.coriolis_sine,
                            at.coriolis_cosine);
    motion.flow_shear =
        toroidal_share * at.major_radius / major_radius * plasma.flow.parallel_shear;
  }
  if (terms.drift) {
    motion.centrifugal =
        drift(square(plasma.flow.mach / major_radius) * at.major_radius,
              at.coriolis_sine * toroidal_share, at.coriolis_cosine / toroidal_share);
  }
  const double parallel_slope = rho * model.asymmetry.potential_dtheta[theta] /
                                (connection * model.line.g_theta[theta] * at.poloidal_field);
  motion.electric = {-parallel_slope * toroidal_share * at.grad_r,
                     rho * model.asymmetry.potential_dr[theta] -
                         parallel_slope * (at.toroidal_field * at.integrated_shear / at.grad_r +
                                           at.arc_length_dr * at.field)};

  const TermScales& scales = model.parameters.term_scales;
  if (scales.species == s + 1) {
    motion.streaming *= scales.streaming;
    motion.mirror *= scales.trapping;
    for (double* term : {&motion.magnetic.radial, &motion.magnetic.toroidal, &motion.pressure_drift,
                         &motion.coriolis.radial, &motion.coriolis.toroidal}) {
      *term *= scales.drift;
    }
  }
  return motion;
}

}  // namespace

Model::Model(const Parameters& deck, Plasma local_plasma)
    : parameters(deck),
      plasma(std::move(local_plasma)),
      velocity(deck.resolution),
      spectrum(deck, plasma.shape, plasma.field_sign),
      static_surface(deck.equilibrium.model, plasma.shape, plasma.field_sign,
                     {plasma.beta_star, 0, 0}),
      line(static_surface, deck.resolution.n_theta, deck.resolution.constant_streaming),
      asymmetry(plasma, line.size()),
      stepping(deck.time),
      steps_per_row(deck.output.print_step) {
  const RotationTerms terms(deck.rotation_model);
  if (terms.trapping) {
    asymmetry = solve_poloidal_asymmetry(plasma, line);
  } else if (terms.drift) {
    asymmetry.beta_star = solve_poloidal_asymmetry(plasma, line).beta_star;
  }
  if (terms.pressure) {
    line.resample({deck.equilibrium.model, plasma.shape, plasma.field_sign, asymmetry.beta_star});
  }
  for (int t = 0; t < n_theta(); ++t) {
    for (int s = 0; s < plasma.n_species(); ++s) motions_.push_back(motion_of(*this, t, s));
  }

  stepping.automatic = deck.time.automatic && deck.eigen_modes == 0;
  if (!stepping.automatic) return;
  const double between_rows = deck.time.step * deck.output.print_step;
  steps_per_row = static_cast<int>(
      std::clamp(std::ceil(between_rows / AccurateSteps(*this).collisions), 1.0, 1e9));
  stepping.step = between_rows / steps_per_row;
  stepping.integrator = Integrator::rk4;
  stepping.explicit_trapping = false;
}

int Model::fastest_velocity() const {
  int fastest = 0;
  for (int v = 0; v < velocity.size(); ++v) {
    if (parallel_speed(velocity.unpack(v)) > parallel_speed(velocity.unpack(fastest))) fastest = v;
  }
  return fastest;
}

bool Model::has_centrifugal_trapping() const {
  return RotationTerms(parameters.rotation_model).trapping;
}

double Model::normal_wavenumber(int theta, int n, int p) const {
  const SurfacePoint& at = line.points[theta];
  return spectrum.kx(p) * at.grad_r + spectrum.ky(n) * at.g_q * at.integrated_shear;
}

double Model::perpendicular_wavenumber(int theta, int n, int p) const {
  return std::sqrt(square(normal_wavenumber(theta, n, p)) +
                   square(spectrum.ky(n) * line.points[theta].g_q));
}

double Model::gyroradius(VelocityIndex v) const {
  const Species& species = plasma.species[v.species];
  return species.thermal_speed * species.mass / species.charge *
         std::sqrt(2 * velocity.energy[v.energy] * (1 - square(velocity.xi[v.pitch])));
}

double Model::parallel_speed(VelocityIndex v) const {
  return sqrt2 * plasma.species[v.species].thermal_speed * velocity.speed[v.energy] *
         velocity.xi[v.pitch];
}

double Model::shearing_rate() const {
  // A single ballooning mode has no steady state under shear, so it must ask for it.
  if (!parameters.nonlinear_flag || std::abs(plasma.flow.exb_shear) <= 1e-10) return 0;
  return spectrum.toroidal_wavenumber * spectrum.length * plasma.flow.exb_shear / (2 * pi);
}

}  // namespace larmor
