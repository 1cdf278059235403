#include "equation/collisions/landau/particle_operator.hpp"

#include <algorithm>
#include <cmath>

#include "equation/collisions/landau/field_particle.hpp"
#include "equation/collisions/landau/test_particle.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

// A maximum of −1 keeps nothing, and any lower one everything.
int degrees_kept(int max_degree, int degrees) {
  return max_degree < -1 || max_degree >= degrees ? degrees : max_degree + 1;
}

// The factor on the elements for a colliding with b, per density of b and per common_rate().
double coupling(const Species& a, const Species& b) {
  return square(a.charge * b.charge) / (std::sqrt(a.mass * a.temperature) * a.temperature);
}

double common_rate(const Species& electron) {
  return 4 / std::sqrt(pi) * electron.collision_frequency / electron.density *
         std::sqrt(electron.mass * electron.temperature) * electron.temperature;
}

TestParticle test_particle_between(const Species& a, const Species& b, const SpeedBasis& basis) {
  return test_particle(basis, a.thermal_speed / b.thermal_speed, a.temperature / b.temperature);
}

std::vector<Matrix> landau_field(LandauVariant variant, const Species& a, const Species& b,
                                 const SpeedBasis& basis, int degrees) {
  const double speed_ratio = a.thermal_speed / b.thermal_speed;
  const double temperature_ratio = a.temperature / b.temperature;
  std::vector<Matrix> field =
      field_particle_from_faster(basis, degrees, speed_ratio, temperature_ratio);

  if (variant == LandauVariant::cgyro && a.temperature != b.temperature) {
    // CGYRO fills this part's lower triangle from the reverse collision, untransposed.
    const std::vector<Matrix> reverse =
        field_particle_from_slower(basis, degrees, 1 / speed_ratio, 1 / temperature_ratio);
    const double to_units_of_a = square(temperature_ratio) / speed_ratio;
    for (int l = 0; l < degrees; ++l) {
      for (int i = 0; i < basis.size(); ++i) {
        for (int j = 0; j < i; ++j) field[l](i, j) = to_units_of_a * reverse[l](i, j);
      }
    }
  }

  const Matrix contact = field_particle_contact(basis, speed_ratio, temperature_ratio);
  const std::vector<Matrix> slower =
      field_particle_from_slower(basis, degrees, speed_ratio, temperature_ratio);
  for (int l = 0; l < degrees; ++l) field[l] += slower[l] + contact;
  return field;
}

// As a column of coefficients: u² − 3/2 at degree 0 and u at degree 1.
Matrix conserved_moment(const SpeedBasis& basis, int degree) {
  const Quadrature rule = basis.gauss_rule(3);
  const Matrix values = basis.values(rule.nodes);
  Matrix moment(basis.size(), 1);
  for (int k = 0; k < 3; ++k) {
    const double value = degree == 0 ? square(rule.nodes[k]) - 1.5 : rule.nodes[k];
    for (int n = 0; n < 3; ++n) moment(n, 0) += rule.weights[k] * value * values(k, n);
  }
  return moment;
}

// Gives a the energy and momentum that b's test-particle operator takes from b.
std::vector<Matrix> sugama_field(const Species& a, const Species& b, const SpeedBasis& basis,
                                 int degrees) {
  const TestParticle of_a = test_particle_between(a, b, basis);
  const TestParticle of_b = test_particle_between(b, a, basis);
  std::vector<Matrix> field;
  for (int l = 0; l < std::min(degrees, 2); ++l) {
    const auto unit = [l](const Species& s) {
      return l == 0 ? s.temperature : s.mass * s.thermal_speed;
    };
    const Matrix moment = conserved_moment(basis, l);
    const Matrix shape = of_a.at_degree(l) * moment;
    const Matrix loss = unit(b) * coupling(b, a) * transpose(moment) * of_b.at_degree(l);
    const double gain = unit(a) * coupling(a, b) * (transpose(moment) * shape)(0, 0);
    field.push_back(-1 / gain * shape * loss);
  }
  return field;
}

// What CGYRO has in place of b's density in the field-particle term.
double cgyro_field_density(CollisionModel model, const Plasma& plasma, int a, int b) {
  const Species& target = plasma.species[a];
  const Species& source = plasma.species[b];
  if (model == CollisionModel::galerkin_sugama) {
    const bool mirrored = a < b && target.temperature == source.temperature;
    return square(mirrored ? target.density : source.density);
  }
  return target.density * source.density * (a < b ? target.temperature / source.temperature : 1);
}

}  // namespace

std::vector<Matrix> particle_operator(const Collisions& options, LandauVariant variant,
                                      const Plasma& plasma, int a, int b, const SpeedBasis& basis,
                                      int degrees) {
  const Species& target = plasma.species[a];
  const Species& source = plasma.species[b];
  const bool as_cgyro = variant == LandauVariant::cgyro;
  const double rate = common_rate(plasma.electron);

  const int field_degrees = degrees_kept(options.field_particle_max_degree, degrees);
  std::vector<Matrix> elements = options.model == CollisionModel::galerkin_sugama
                                     ? sugama_field(target, source, basis, field_degrees)
                                     : landau_field(variant, target, source, basis, field_degrees);
  const double density =
      as_cgyro ? cgyro_field_density(options.model, plasma, a, b) : source.density;
  for (Matrix& element : elements) element *= rate * coupling(target, source) * density;
  if (a != b) return elements;

  const int test_degrees = degrees_kept(options.test_particle_max_degree, degrees);
  elements.resize(std::max<std::size_t>(elements.size(), test_degrees),
                  Matrix(basis.size(), basis.size()));
  for (const Species& background : plasma.species) {
    const TestParticle test = test_particle_between(target, background, basis);
    const double factor =
        rate * coupling(target, background) * background.density * (as_cgyro ? target.density : 1);
    for (int l = 0; l < test_degrees; ++l) elements[l] += factor * test.at_degree(l);
  }
  return elements;
}

}  // namespace larmor
