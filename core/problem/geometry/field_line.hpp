#pragma once

#include <vector>

#include "problem/geometry/flux_surface.hpp"

namespace larmor {

// The θ grid for one poloidal turn, starting at −π, and the equilibrium on it.
struct FieldLine {
  // With `constant_streaming`, points lie at equal distances along the field, not equal angles.
  FieldLine(const FluxSurface& surface, int n_theta, bool constant_streaming);

  // Takes the equilibrium at the same angles from a surface of the same shape.
  void resample(const FluxSurface& surface);

  int size() const { return static_cast<int>(theta.size()); }

  double spacing;  // of the coordinate in which the grid is even
  std::vector<double> theta;
  std::vector<double> g_theta;  // G_θ of that coordinate
  std::vector<double> weight;   // of the flux-surface average
  std::vector<SurfacePoint> points;
  SurfacePoint midplane;  // at θ = 0
};

}  // namespace larmor
