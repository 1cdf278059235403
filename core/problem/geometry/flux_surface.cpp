#include "problem/geometry/flux_surface.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "runtime/support/error.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

// Part of the discretisation: the geometry is piecewise linear between this many intervals.
constexpr int intervals = 1000;
constexpr double spacing = 2 * pi / intervals;

double angle_of(int sample) { return -pi + sample * spacing; }

// What the shape alone decides.
struct Contour {
  double radius;
  double radius_dr;
  double radius_dtheta;
  double arc_length_dtheta;
  double arc_length_dr;
  double grad_r;
  double curvature;
  double normal_cosine;  // dZ/dl
};

// R = R₀ + r cos(θ + harmonics), Z = Z₀ + κ r sin θ. This is the cosine's argument.
struct ShapeAngle {
  double value;
  double slope = 1;
  double bend = 0;
  double shear = 0;
};

ShapeAngle shape_angle_at(const SurfaceShape& shape, double theta) {
  auto sine = shape.sine;
  auto sine_shear = shape.sine_shear;
  sine[1] = std::asin(shape.triangularity);
  sine_shear[1] = shape.triangularity_shear / std::cos(sine[1]);
  sine[2] = -shape.squareness;
  sine_shear[2] = -shape.squareness_shear;

  ShapeAngle angle{theta};
  for (int m = 0; m <= max_shape_harmonic; ++m) {
    const double c = std::cos(m * theta);
    const double s = std::sin(m * theta);
    const double harmonic = shape.cosine[m] * c + sine[m] * s;
    angle.value += harmonic;
    angle.slope += m * (sine[m] * c - shape.cosine[m] * s);
    angle.bend -= m * m * harmonic;
    angle.shear += shape.cosine_shear[m] * c + sine_shear[m] * s;
  }
  return angle;
}

Contour contour_at(const SurfaceShape& shape, double theta) {
  const auto [angle, slope, bend, angle_shear] = shape_angle_at(shape, theta);
  const double r = shape.minor_radius;
  const double radius = shape.major_radius + r * std::cos(angle);
  const double radius_dr = shape.shift + std::cos(angle) - std::sin(angle) * angle_shear;
  const double radius_dtheta = -r * slope * std::sin(angle);
  const double radius_bend = -r * (square(slope) * std::cos(angle) + bend * std::sin(angle));
  const double height_dr =
      shape.elevation_slope + shape.elongation * (1 + shape.elongation_shear) * std::sin(theta);
  const double height_dtheta = shape.elongation * r * std::cos(theta);
  const double height_bend = -shape.elongation * r * std::sin(theta);

  const double arc = std::hypot(radius_dtheta, height_dtheta);
  const double jacobian = radius_dr * height_dtheta - radius_dtheta * height_dr;
  if (!(jacobian > 0 && radius > 0)) {
    throw InputError(fmt::format(
        "the flux surface crosses {} near theta = {:.2f}: check RMIN, RMAJ, SHIFT, DZMAG, S_KAPPA, "
        "S_DELTA, S_ZETA and the SHAPE_ keys",
        radius > 0 ? "its neighbours" : "the axis of symmetry", theta));
  }
  return {
      .radius = radius,
      .radius_dr = radius_dr,
      .radius_dtheta = radius_dtheta,
      .arc_length_dtheta = arc,
      .arc_length_dr = (height_dtheta * height_dr + radius_dtheta * radius_dr) / arc,
      .grad_r = arc / jacobian,
      .curvature = (radius_dtheta * height_bend - height_dtheta * radius_bend) / (arc * arc * arc),
      .normal_cosine = height_dtheta / arc};
}

double beta_star_at(const BetaStar& beta_star, double theta) {
  return beta_star[0] + beta_star[1] * (1 - std::cos(theta)) +
         beta_star[2] * (1 - std::cos(2 * theta));
}

// dl/(R |∇r|) for one interval.
double loop_element(const Contour& contour) {
  return spacing * contour.arc_length_dtheta / (contour.radius * contour.grad_r);
}

// The trapezoidal integral from θ = 0 to each sample.
std::vector<double> integral_from_midplane(const std::vector<double>& integrand) {
  std::vector<double> integral(intervals + 1);
  for (int i = 1; i <= intervals; ++i) {
    integral[i] = integral[i - 1] + (integrand[i - 1] + integrand[i]) / 2;
  }
  const double midplane = integral[intervals / 2];
  for (double& value : integral) value -= midplane;
  return integral;
}

void add_curvature(const std::vector<Contour>& contours, const SurfaceShape& shape,
                   const BetaStar& beta_star, std::vector<SurfacePoint>& samples) {
  const auto field = [&](int i) { return samples[(i + intervals) % intervals].field; };
  for (int i = 0; i <= intervals; ++i) {
    const Contour& contour = contours[i];
    SurfacePoint& point = samples[i];
    point.field_dtheta =
        (8 * (field(i + 1) - field(i - 1)) - (field(i + 2) - field(i - 2))) / (12 * spacing);
    const double scale = shape.major_radius / square(point.field);
    point.geodesic_curvature =
        scale * point.toroidal_field * point.field_dtheta / contour.arc_length_dtheta;
    point.normal_curvature =
        scale * (square(point.toroidal_field) * contour.normal_cosine / contour.radius +
                 square(point.poloidal_field) * contour.curvature);
    point.pressure_curvature = -scale * contour.grad_r * beta_star_at(beta_star, angle_of(i)) / 2;
  }
}

// Radial force balance gives the local shear but for the current gradient, which the global shear
// then fixes.
void add_integrated_shear(const std::vector<Contour>& contours, const SurfaceShape& shape,
                          const BetaStar& beta_star, std::vector<SurfacePoint>& samples) {
  std::vector<double> known;
  std::vector<double> per_current_gradient;
  for (int i = 0; i <= intervals; ++i) {
    const Contour& contour = contours[i];
    const SurfacePoint& point = samples[i];
    const double pitch = point.toroidal_field / point.poloidal_field;
    const double shaping = 2 * (contour.curvature - contour.normal_cosine / contour.radius);
    const double pressure =
        contour.grad_r * beta_star_at(beta_star, angle_of(i)) / (2 * square(point.poloidal_field));
    known.push_back(loop_element(contour) * pitch * (shaping - pressure));
    per_current_gradient.push_back(loop_element(contour) * (1 + square(pitch)));
  }
  known = integral_from_midplane(known);
  per_current_gradient = integral_from_midplane(per_current_gradient);

  const double per_turn = 2 * pi * shape.safety_factor * shape.magnetic_shear / shape.minor_radius;
  const double current_gradient = (per_turn - (known.back() - known.front())) /
                                  (per_current_gradient.back() - per_current_gradient.front());
  for (int i = 0; i <= intervals; ++i) {
    SurfacePoint& point = samples[i];
    point.integrated_shear = point.poloidal_field / point.field * point.grad_r *
                             point.major_radius *
                             (known[i] + current_gradient * per_current_gradient[i]);
  }
}

}  // namespace

FluxSurface::FluxSurface(EquilibriumModel model, const SurfaceShape& shape, double field_sign,
                         const BetaStar& beta_star)
    : shape_(shape), beta_star_(beta_star), current_function_(shape.major_radius) {
  if (model == EquilibriumModel::s_alpha) return;

  std::vector<Contour> contours;
  double loop = 0;
  for (int i = 0; i <= intervals; ++i) {
    contours.push_back(contour_at(shape, angle_of(i)));
    if (i < intervals) loop += loop_element(contours.back());
  }
  const double r = shape.minor_radius;
  current_function_ = 2 * pi * r / loop;

  for (const Contour& contour : contours) {
    const double toroidal = current_function_ / contour.radius;
    const double poloidal = r / shape.safety_factor * contour.grad_r / contour.radius;
    const double field = field_sign * std::hypot(toroidal, poloidal);
    samples_.push_back({.major_radius = contour.radius,
                        .major_radius_dr = contour.radius_dr,
                        .major_radius_dtheta = contour.radius_dtheta,
                        .arc_length_dr = contour.arc_length_dr,
                        .field = field,
                        .toroidal_field = toroidal,
                        .poloidal_field = poloidal,
                        .grad_r = contour.grad_r,
                        .g_theta = contour.radius * field * contour.arc_length_dtheta /
                                   (r * shape.major_radius * contour.grad_r),
                        .g_q = field / contour.grad_r,
                        .coriolis_sine = -contour.radius_dtheta / contour.arc_length_dtheta,
                        .coriolis_cosine = toroidal / field * contour.normal_cosine});
  }
  add_curvature(contours, shape, beta_star, samples_);
  add_integrated_shear(contours, shape, beta_star, samples_);
}

SurfacePoint FluxSurface::at(double theta) const {
  if (samples_.empty()) return s_alpha_at(theta);

  const double position = (theta + pi) / spacing;
  const int left = std::clamp(static_cast<int>(position), 0, intervals - 1);
  using Point = SurfacePoint;
  Point point;
  for (const auto member :
       {&Point::major_radius, &Point::major_radius_dr, &Point::major_radius_dtheta,
        &Point::arc_length_dr, &Point::field, &Point::field_dtheta, &Point::toroidal_field,
        &Point::poloidal_field, &Point::grad_r, &Point::g_theta, &Point::g_q,
        &Point::integrated_shear, &Point::geodesic_curvature, &Point::normal_curvature,
        &Point::pressure_curvature, &Point::coriolis_sine, &Point::coriolis_cosine}) {
    point.*member = std::lerp(samples_[left].*member, samples_[left + 1].*member, position - left);
  }
  return point;
}

Outline FluxSurface::outline(int sides) const {
  const bool circular = samples_.empty();
  const double r = shape_.minor_radius;
  Outline points;
  for (int i = 0; i <= sides; ++i) {
    const double theta = 2 * pi * (i % sides) / sides;
    const double angle = circular ? theta : shape_angle_at(shape_, theta).value;
    const double height = r * std::sin(theta);
    points.major_radius.push_back(shape_.major_radius + r * std::cos(angle));
    points.elevation.push_back(circular ? height : shape_.elevation + shape_.elongation * height);
  }
  return points;
}

SurfacePoint FluxSurface::s_alpha_at(double theta) const {
  const double sine = std::sin(theta);
  const double cosine = std::cos(theta);
  const double aspect = shape_.minor_radius / shape_.major_radius;
  const double field = 1 / (1 + aspect * cosine);
  const double alpha = square(shape_.safety_factor) * shape_.major_radius * beta_star_[0];
  // The curvatures carry a factor B that cancels the drifts' 1/B, as the s-α model requires.
  return {.major_radius = shape_.major_radius / field,
          .major_radius_dr = cosine,
          .major_radius_dtheta = -shape_.minor_radius * sine,
          .field = field,
          .field_dtheta = aspect * sine,
          .toroidal_field = field,
          .poloidal_field = field * aspect / shape_.safety_factor,
          .grad_r = 1,
          .g_theta = 1,
          .g_q = 1,
          .integrated_shear = shape_.magnetic_shear * theta - alpha * sine,
          .geodesic_curvature = field * sine,
          .normal_curvature = field * cosine,
          .pressure_curvature = -shape_.major_radius * beta_star_[0],
          .coriolis_sine = field * sine,
          .coriolis_cosine = field * cosine};
}

}  // namespace larmor
