#include "equation/collisions/landau/landau_operator.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "problem/grids/quadrature.hpp"
#include "problem/input/deck.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

constexpr std::string_view three_species =
    "N_ENERGY=4\nN_XI=4\nNU_EE=0.5\nN_SPECIES=3\n"
    "Z_1=1\nMASS_1=1\nDENS_1=0.8\nTEMP_1=1\n"
    "Z_2=2\nMASS_2=2\nDENS_2=0.1\nTEMP_2=1.5\n"
    "Z_3=-1\nMASS_3=0.01\nDENS_3=1\nTEMP_3=1\n";

double energy_moment(const Species& s, double u, double /*xi*/) {
  return s.temperature * (square(u) - 1.5);
}

double momentum_moment(const Species& s, double u, double xi) {
  return s.mass * std::sqrt(2.0) * s.thermal_speed * u * xi;
}

double density_moment(const Species& /*s*/, double /*u*/, double /*xi*/) { return 1; }

using Moment = double (*)(const Species&, double, double);

// The parameter is COLLISION_MODEL.
class LandauOperatorTest : public testing::TestWithParam<int> {
 protected:
  void use(std::vector<std::string> overrides) {
    overrides.push_back("COLLISION_MODEL=" + std::to_string(GetParam()));
    parameters = parse_deck(three_species, overrides).parameters;
    plasma = make_plasma(parameters);
  }

  LandauOperator make(double max_wavenumber, LandauVariant variant) const {
    return {parameters.collisions, plasma, parameters.resolution, max_wavenumber, variant};
  }

  Matrix corrected(double wavenumber) const {
    return make(wavenumber, LandauVariant::corrected).matrix(wavenumber);
  }

  // As a column, and zero for the other species.
  Matrix on_grid(Moment moment, int species) const {
    const VelocityGrid grid(parameters.resolution);
    Matrix values(grid.size(), 1);
    for (int i = 0; i < grid.size(); ++i) {
      const VelocityIndex v = grid.unpack(i);
      if (v.species != species) continue;
      values(i, 0) = moment(plasma.species[species], grid.speed[v.energy], grid.xi[v.pitch]);
    }
    return values;
  }

  Matrix on_grid(Moment moment) const {
    return on_grid(moment, 0) + on_grid(moment, 1) + on_grid(moment, 2);
  }

  // Diagonal. With ALPHA_POLY=2 it integrates products over the Maxwellians exactly.
  Matrix measure() const {
    const VelocityGrid grid(parameters.resolution);
    const Quadrature rule = gauss_maxwell(grid.n_energy, std::sqrt(grid.max_energy), 2);
    Matrix weights(grid.size(), grid.size());
    for (int i = 0; i < grid.size(); ++i) {
      const VelocityIndex v = grid.unpack(i);
      weights(i, i) = plasma.species[v.species].density * 4 / std::sqrt(pi) *
                      rule.weights[v.energy] * grid.xi_weight[v.pitch];
    }
    return weights;
  }

  // The rate at which a flow of species a slows against b.
  double slowing_down_rate(int a, int b) const {
    const Species& s = plasma.species[a];
    const Species& t = plasma.species[b];
    return 4 / (3 * std::sqrt(pi)) * s.collision_frequency * square(t.charge / s.charge) *
           t.density / s.density * (1 + s.mass / t.mass) /
           std::pow(1 + square(t.thermal_speed / s.thermal_speed), 1.5);
  }

  Parameters parameters;
  Plasma plasma;
};

TEST_P(LandauOperatorTest, ConservesParticlesMomentumAndEnergy) {
  use({"ALPHA_POLY=2"});
  const Matrix change = transpose(measure() * corrected(0));
  const double tolerance = 1e-12 * infinity_norm(change);
  for (int species = 0; species < 3; ++species) {
    EXPECT_LT(infinity_norm(change * on_grid(density_moment, species)), tolerance);
  }
  EXPECT_LT(infinity_norm(change * on_grid(momentum_moment)), tolerance);
  EXPECT_LT(infinity_norm(change * on_grid(energy_moment)), tolerance);
  EXPECT_GT(infinity_norm(change * on_grid(energy_moment, 0)), 1e6 * tolerance);
}

TEST_P(LandauOperatorTest, LeavesACommonFlowAndTemperatureAlone) {
  use({"TEMP_2=1"});
  const Matrix collisions = corrected(0);
  for (const Moment moment : {density_moment, momentum_moment, energy_moment}) {
    EXPECT_LT(infinity_norm(collisions * on_grid(moment)), 1e-12 * infinity_norm(collisions));
  }
}

TEST_P(LandauOperatorTest, IsSelfAdjointAndDissipativeAtEqualTemperatures) {
  use({"ALPHA_POLY=2", "TEMP_2=1"});
  for (const double wavenumber : {0.0, 0.8}) {
    const Matrix form = measure() * corrected(wavenumber);
    const double tolerance = 1e-12 * infinity_norm(form);
    EXPECT_LT(infinity_norm(form - transpose(form)), tolerance);
    const Matrix rates = real_schur_form(form + transpose(form)).reduced;
    for (int i = 0; i < rates.rows(); ++i) EXPECT_LT(rates(i, i), tolerance);
  }
}

TEST_P(LandauOperatorTest, SlowsAFlowAtTheClassicalRate) {
  use({"ALPHA_POLY=2", "E_MAX=36", "TEMP_2=1"});
  const Matrix change = measure() * corrected(0);
  for (int a = 0; a < 3; ++a) {
    const Matrix flow = on_grid(momentum_moment, a);
    const double rate =
        (transpose(flow) * change * flow)(0, 0) / (transpose(flow) * measure() * flow)(0, 0);
    const double expected = slowing_down_rate(a, (a + 1) % 3) + slowing_down_rate(a, (a + 2) % 3);
    EXPECT_NEAR(rate, -expected, 1e-10 * expected);
  }
}

// Spitzer's dTa/dt = ν(Ta, Tb)·(Tb − Ta), differentiated by Tb.
TEST_P(LandauOperatorTest, ExchangesHeatAtTheClassicalRate) {
  use({"ALPHA_POLY=2", "E_MAX=36"});
  const Species& a = plasma.species[0];
  const Species& b = plasma.species[1];
  const Matrix warmer_b = 1 / square(b.temperature) * on_grid(energy_moment, 1);
  const Matrix heat = transpose(on_grid(energy_moment, 0)) * measure() * corrected(0) * warmer_b;
  const double expected = 2 * slowing_down_rate(0, 1) * a.mass / (a.mass + b.mass) *
                          (1 - 1.5 * (b.temperature - a.temperature) / b.mass /
                                   (square(a.thermal_speed) + square(b.thermal_speed)));
  EXPECT_NEAR(heat(0, 0) / (1.5 * a.density), expected, 1e-10 * expected);
}

// The sum over all harmonics and the interpolation must give back plain classical diffusion.
TEST_P(LandauOperatorTest, TestParticlePartIsQuadraticInWavenumber) {
  use({"COLLISION_FIELD_MAX_L=-1", "N_SPECIES=1", "AE_FLAG=1", "DENS_1=1"});
  const LandauOperator landau = make(6, LandauVariant::corrected);
  const Matrix diffusion = landau.matrix(1) - landau.matrix(0);
  EXPECT_GT(infinity_norm(diffusion), 1e-3);
  for (const double wavenumber : {0.1, -2.7, 6.0}) {
    const Matrix expected = landau.matrix(0) + square(wavenumber) * diffusion;
    EXPECT_LT(infinity_norm(landau.matrix(wavenumber) - expected), 1e-10 * infinity_norm(expected));
  }
}

TEST_P(LandauOperatorTest, InterpolatesInWavenumberToRounding) {
  use({});
  const Matrix exact = corrected(0.37);
  EXPECT_LT(infinity_norm(make(1, LandauVariant::corrected).matrix(0.37) - exact),
            1e-12 * infinity_norm(exact));
}

TEST_P(LandauOperatorTest, VariantsAgreeAtUnitDensitiesAndEqualTemperatures) {
  use({"N_SPECIES=2", "DENS_1=1", "Z_2=-1", "MASS_2=0.01", "DENS_2=1", "TEMP_2=1"});
  const Matrix exact = corrected(0.3);
  EXPECT_LT(infinity_norm(make(0.3, LandauVariant::cgyro).matrix(0.3) - exact),
            1e-14 * infinity_norm(exact));
}

TEST_P(LandauOperatorTest, MatchesEntriesOfCgyro) {
  struct Entry {
    VelocityIndex row;  // pitches ascend
    VelocityIndex column;
    double landau;
    double sugama;
  };
  const std::vector<Entry> entries{
      {{0, 1, 0}, {0, 2, 1}, 2.122504297560e-03, 4.033374568701e-03},
      {{1, 0, 3}, {1, 0, 3}, -4.275228680843e-01, -4.318872039553e-01},
      {{0, 1, 2}, {1, 2, 0}, -4.612104412607e-04, -1.338448363316e-04},
      {{1, 3, 1}, {0, 1, 1}, -2.093853931256e-03, 7.699377502754e-03},
      {{0, 2, 3}, {2, 1, 0}, -7.279159633781e-03, -7.461770408536e-03},
      {{2, 0, 1}, {0, 1, 3}, -2.577177359219e-02, -5.013427803859e-04},
      {{2, 2, 2}, {1, 1, 0}, -1.796005348646e-04, -2.446377515861e-05}};
  use({});
  const VelocityGrid grid(parameters.resolution);
  const auto index = [&](VelocityIndex v) {
    return grid.index(v.species, v.energy, grid.pitch_in_ascending_order(v.pitch));
  };
  const Matrix collisions = make(1.5, LandauVariant::cgyro).matrix(1.3125468963221967);
  for (const Entry& entry : entries) {
    const double expected = GetParam() == 6 ? entry.landau : entry.sugama;
    EXPECT_NEAR(collisions(index(entry.row), index(entry.column)), expected,
                1e-9 * std::abs(expected));
  }
}

INSTANTIATE_TEST_SUITE_P(Models, LandauOperatorTest, testing::Values(6, 7));

}  // namespace
}  // namespace larmor
