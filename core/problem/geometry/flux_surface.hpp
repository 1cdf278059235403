#pragma once

#include <array>
#include <vector>

#include "problem/input/parameters.hpp"

namespace larmor {

// The equilibrium at one poloidal angle. docs/physics.md defines the symbols.
struct SurfacePoint {
  double major_radius{};         // R
  double major_radius_dr{};      // ∂R/∂r
  double major_radius_dtheta{};  // ∂R/∂θ
  double arc_length_dr{};        // ∂l/∂r
  double field{};                // B, with the sign of B_unit
  double field_dtheta{};
  double toroidal_field{};
  double poloidal_field{};
  double grad_r{};              // |∇r|
  double g_theta{};             // b·∇θ = 1/(q R₀ G_θ)
  double g_q{};                 // |∇α| across the field, over q/r
  double integrated_shear{};    // Θ
  double geodesic_curvature{};  // gsin
  double normal_curvature{};    // gcos₁
  double pressure_curvature{};  // gcos₂
  double coriolis_sine{};
  double coriolis_cosine{};
};

// β*(θ) = c₀ + c₁(1 − cos θ) + c₂(1 − cos 2θ). It varies on a surface only under sonic rotation.
using BetaStar = std::array<double, 3>;

// R and Z around a poloidal cross-section.
struct Outline {
  std::vector<double> major_radius;
  std::vector<double> elevation;
};

// The local equilibrium around one flux surface.
class FluxSurface {
 public:
  // Throws InputError if the shape makes neighbouring surfaces cross.
  FluxSurface(EquilibriumModel model, const SurfaceShape& shape, double field_sign,
              const BetaStar& beta_star);

  SurfacePoint at(double theta) const;

  // A closed polygon, from θ = 0: its last point repeats its first.
  Outline outline(int sides) const;

  // R·B_t
  double current_function() const { return current_function_; }

 private:
  SurfacePoint s_alpha_at(double theta) const;

  SurfaceShape shape_;
  BetaStar beta_star_;
  double current_function_;
  std::vector<SurfacePoint> samples_;  // evenly spaced on [−π, π]; empty for s-α
};

}  // namespace larmor
