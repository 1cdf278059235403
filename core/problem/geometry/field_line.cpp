#include "problem/geometry/field_line.hpp"

#include <cmath>
#include <numeric>

#include "runtime/support/error.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

// Moves the angles until G_θ·Δθ is the same in every cell, and returns that G_θ.
double equalise_distances(const FluxSurface& surface, std::vector<double>& theta) {
  constexpr double tolerance = 1e-14;
  constexpr int max_iterations = 10000;
  const int count = static_cast<int>(theta.size());
  std::vector<double> widths(count);
  double g_theta = surface.at(0).g_theta;
  for (int iteration = 0; iteration < max_iterations; ++iteration) {
    for (int i = 0; i < count; ++i) {
      const double right = i + 1 < count ? theta[i + 1] : pi;
      widths[i] = 1 / surface.at((theta[i] + right) / 2).g_theta;
    }
    const double previous = g_theta;
    g_theta = count / std::accumulate(widths.begin(), widths.end(), 0.0);
    for (int i = 1; i < count; ++i) {
      theta[i] = theta[i - 1] + widths[i - 1] * g_theta * 2 * pi / count;
    }
    if (std::abs(g_theta - previous) <= tolerance * std::abs(g_theta)) return g_theta;
  }
  throw InputError(
      "no evenly streaming theta grid was found for this flux surface: raise N_THETA or set "
      "CONSTANT_STREAM_FLAG=0");
}

}  // namespace

FieldLine::FieldLine(const FluxSurface& surface, int n_theta, bool constant_streaming)
    : spacing(2 * pi / n_theta) {
  for (int i = 0; i < n_theta; ++i) theta.push_back(-pi + i * spacing);
  const double even_g_theta = constant_streaming ? equalise_distances(surface, theta) : 0;
  resample(surface);
  for (const SurfacePoint& point : points) {
    g_theta.push_back(constant_streaming ? even_g_theta : point.g_theta);
    weight.push_back(g_theta.back() / point.field);
  }
  const double total = std::accumulate(weight.begin(), weight.end(), 0.0);
  for (double& share : weight) share /= total;
}

void FieldLine::resample(const FluxSurface& surface) {
  points.clear();
  for (const double angle : theta) points.push_back(surface.at(angle));
  midplane = surface.at(0);
}

}  // namespace larmor
