#include "problem/grids/velocity_grid.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "problem/grids/quadrature.hpp"

namespace larmor {
namespace {

double moment(const Quadrature& rule, int degree) {
  double sum = 0;
  for (std::size_t i = 0; i < rule.nodes.size(); ++i) {
    sum += rule.weights[i] * std::pow(rule.nodes[i], degree);
  }
  return sum;
}

// ∫ u^power exp(−u²) du from 0 to limit, by the series of the incomplete gamma function.
double maxwell_integral(double power, double limit) {
  const double a = (power + 1) / 2;
  const double x = limit * limit;
  double term = 1 / a;
  double sum = term;
  for (int k = 1; k < 400; ++k) sum += term *= x / (a + k);
  return sum * std::pow(x, a) * std::exp(-x) / 2;
}

VelocityGrid grid_of(int n_energy, int n_xi) {
  Resolution resolution;
  resolution.n_species = 2;
  resolution.n_energy = n_energy;
  resolution.n_xi = n_xi;
  resolution.max_energy = 8;
  return VelocityGrid(resolution);
}

TEST(Quadrature, LegendreIsExactToDegreeTwoNMinusOneAndNoFurther) {
  for (const int count : {1, 2, 5, 12}) {
    const Quadrature rule = gauss_legendre(count);
    for (int degree = 0; degree < 2 * count; ++degree) {
      EXPECT_NEAR(moment(rule, degree), degree % 2 ? 0 : 2.0 / (degree + 1), 1e-14);
    }
    EXPECT_GT(std::abs(moment(rule, 2 * count) - 2.0 / (2 * count + 1)), 1e-8);
  }
}

TEST(Quadrature, MaxwellIsExactToDegreeTwoNMinusOne) {
  for (const double power : {0.0, 2.0, -0.5, 1.3}) {
    for (const double limit : {1.0, std::sqrt(8.0), 6.0}) {
      for (const int count : {1, 4, 8, 24}) {
        const Quadrature rule = gauss_maxwell(count, limit, power);
        for (int degree = 0; degree < 2 * count; ++degree) {
          EXPECT_NEAR(moment(rule, degree) / maxwell_integral(degree + power, limit), 1, 1e-11)
              << power << " " << limit << " " << count << " " << degree;
        }
      }
    }
  }
}

TEST(VelocityGrid, WeightsSumToOne) {
  const VelocityGrid grid = grid_of(5, 10);
  EXPECT_NEAR(std::reduce(grid.energy_weight.begin(), grid.energy_weight.end()), 1, 1e-14);
  EXPECT_NEAR(std::reduce(grid.xi_weight.begin(), grid.xi_weight.end()), 1, 1e-14);
}

TEST(VelocityGrid, DifferentiatesPolynomialsInSpeedExactly) {
  const VelocityGrid grid = grid_of(8, 2);
  std::vector<double> values;
  for (const double u : grid.speed) values.push_back(std::pow(u, 7) - 3 * u);
  const std::vector<double> slopes = grid.speed_derivative * values;
  for (int i = 0; i < 8; ++i) EXPECT_NEAR(slopes[i], 7 * std::pow(grid.speed[i], 6) - 3, 1e-9);
}

TEST(VelocityGrid, LegendrePolynomialsAreEigenfunctionsOfLorentz) {
  const VelocityGrid grid = grid_of(2, 12);
  for (int degree = 0; degree < 12; ++degree) {
    std::vector<double> values;
    for (const double xi : grid.xi) values.push_back(std::legendre(degree, xi));
    const std::vector<double> scattered = grid.lorentz * values;
    for (int i = 0; i < 12; ++i) {
      EXPECT_NEAR(scattered[i], -degree * (degree + 1) * values[i], 1e-10);
    }
  }
}

TEST(VelocityGrid, FileOrderAscendsInPitch) {
  const VelocityGrid grid = grid_of(2, 10);
  const Quadrature rule = gauss_legendre(10);
  for (int place = 0; place < 10; ++place) {
    EXPECT_NEAR(grid.xi[grid.pitch_in_ascending_order(place)], rule.nodes[place], 1e-15);
  }
}

}  // namespace
}  // namespace larmor
