#include "problem/plasma/radial_calculus.hpp"

#include <algorithm>

namespace larmor {
namespace {

double slope(const Profile& f, const Profile& x, std::size_t interval) {
  return (f[interval + 1] - f[interval]) / (x[interval + 1] - x[interval]);
}

// The spline's second derivatives, zero at both ends. Their tridiagonal system is diagonally
// dominant, so elimination needs no pivots.
Profile spline_curvatures(const Profile& f, const Profile& x) {
  const std::size_t last = x.size() - 1;
  Profile curvature(x.size());
  Profile upper(x.size());
  for (std::size_t i = 1; i < last; ++i) {
    const double below = x[i] - x[i - 1];
    const double above = x[i + 1] - x[i];
    const double pivot = 2 * (below + above) - below * upper[i - 1];
    upper[i] = above / pivot;
    curvature[i] = (6 * (slope(f, x, i) - slope(f, x, i - 1)) - below * curvature[i - 1]) / pivot;
  }
  for (std::size_t i = last - 1; i > 0; --i) curvature[i] -= upper[i] * curvature[i + 1];
  return curvature;
}

}  // namespace

Profile derivative(const Profile& f, const Profile& x) {
  Profile result(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    const std::size_t middle = std::clamp<std::size_t>(i, 1, x.size() - 2);
    const double first = slope(f, x, middle - 1);
    const double second = (slope(f, x, middle) - first) / (x[middle + 1] - x[middle - 1]);
    result[i] = first + second * (2 * x[i] - x[middle - 1] - x[middle]);
  }
  return result;
}

double interpolate(const Profile& f, const Profile& x, double at) {
  std::size_t i = 0;
  while (i + 2 < x.size() && at > x[i + 1]) ++i;
  const Profile curvature = spline_curvatures(f, x);
  const double width = x[i + 1] - x[i];
  const double t = (at - x[i]) / width;
  const double bend = (2 - t) * curvature[i] + (1 + t) * curvature[i + 1];
  return f[i] + t * (f[i + 1] - f[i]) - t * (1 - t) * width * width * bend / 6;
}

}  // namespace larmor
