#pragma once

#include <vector>

#include "problem/geometry/field_line.hpp"
#include "problem/geometry/rotation.hpp"
#include "problem/grids/spectral_grid.hpp"
#include "problem/grids/velocity_grid.hpp"
#include "problem/plasma/plasma.hpp"

namespace larmor {

// A drift velocity's components along ∇r and ∇α, to be multiplied by kx and ky.
struct Drift {
  double radial{};
  double toroidal{};
};

// The guiding-centre motion of one species at one θ, less its dependence on velocity.
struct Motion {
  double streaming{};       // × u ξ ∂/∂θ
  double mirror{};          // × u (1 − ξ²) ∂/∂ξ
  double acceleration{};    // × (ξ ∂/∂u + (1 − ξ²)/u ∂/∂ξ)
  Drift magnetic;           // × ε (1 + ξ²)
  double pressure_drift{};  // toroidal, × ε ξ²
  Drift coriolis;           // × u ξ
  Drift centrifugal;
  Drift electric;       // from the potential of the poloidal asymmetry
  double flow_shear{};  // × v∥/v_th² adds to a/Ln
};

// The discrete problem: everything that the operators are built from. Small, and on the host.
class Model {
 public:
  Model(const Parameters& deck, Plasma local_plasma);

  Parameters parameters;
  Plasma plasma;
  VelocityGrid velocity;
  SpectralGrid spectrum;
  FluxSurface static_surface;  // before sonic rotation changes the pressure gradient
  FieldLine line;
  PoloidalAsymmetry asymmetry;

  // The deck's time stepping and PRINT_STEP, or those that AUTO_STEP_FLAG=1 puts in their place.
  TimeStepping stepping;
  int steps_per_row;

  // Into how many parts each step is divided. A linear run may raise it as it goes.
  int step_division = 1;

  int n_field() const { return parameters.resolution.n_field; }
  int n_theta() const { return line.size(); }
  double time_step() const { return stepping.step / step_division; }
  bool has_centrifugal_trapping() const;

  // A point is one (θ, n, p), with p varying fastest.
  int plane_size() const { return spectrum.n_toroidal * spectrum.n_radial; }
  int n_points() const { return n_theta() * plane_size(); }
  int point(int theta, int n, int p) const {
    return (theta * spectrum.n_toroidal + n) * spectrum.n_radial + p;
  }

  // visit(θ, n, p, point) for every point in order.
  template <class Visitor>
  void for_each_point(Visitor visit) const {
    for (int t = 0; t < n_theta(); ++t) {
      for (int n = 0; n < spectrum.n_toroidal; ++n) {
        for (int p = 0; p < spectrum.n_radial; ++p) visit(t, n, p, point(t, n, p));
      }
    }
  }

  const Motion& motion(int theta, int species) const {
    return motions_[theta * plasma.n_species() + species];
  }
  double density(int theta, int species) const {
    return plasma.species[species].density * asymmetry.density_ratio(theta, species);
  }

  // The component of k⊥ normal to the flux surface.
  double normal_wavenumber(int theta, int n, int p) const;
  double perpendicular_wavenumber(int theta, int n, int p) const;

  // k⊥ρ/B. A Bessel function's argument is this times gyroradius(v).
  double scaled_wavenumber(int theta, int n, int p) const {
    return perpendicular_wavenumber(theta, n, p) * spectrum.rho / line.points[theta].field;
  }
  double gyroradius(VelocityIndex v) const;
  double parallel_speed(VelocityIndex v) const;

  // The index of the velocity with the greatest v∥, which is the first of its pair.
  int fastest_velocity() const;

  // The rate at which E×B shear moves toroidal number 1 across radial modes.
  double shearing_rate() const;

 private:
  std::vector<Motion> motions_;
};

}  // namespace larmor
