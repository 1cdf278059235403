#include "problem/plasma/plasma.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "problem/input/deck.hpp"
#include "problem/plasma/radial_calculus.hpp"
#include "testing/bad_input.hpp"
#include "testing/synthetic_profiles.hpp"

namespace larmor {
namespace {

using Overrides = std::vector<std::string>;

Plasma local(const Overrides& overrides = {}) {
  const char* deck =
      "N_SPECIES=3\nBETAE_UNIT=0.01\nNU_EE=0.2\nZ_EFF=3\nZMAG=0.1\nSHAPE_COS1=0.1\nSBETA=0.3\n"
      "DENS_1=0.8\nTEMP_1=4\nSDLNTDR_1=0.5\n"
      "Z_2=-1\nDENS_2=1\nMASS_2=0.0004\nDLNTDR_2=3\n"
      "Z_3=2\nDENS_3=0.1\nMASS_3=4\n";
  return make_plasma(parse_deck(deck, overrides).parameters);
}

RadialProfiles tokamak() { return parse_radial_profiles(synthetic_input_gacode()); }

Plasma measured(const Overrides& overrides = {}, const RadialProfiles& profiles = tokamak()) {
  const char* deck = "PROFILE_MODEL=2\nN_SPECIES=3\nRMIN=0.51\nLAMBDA_STAR_SCALE=1\nGLOBAL_FLAG=1";
  return make_plasma(parse_deck(deck, overrides).parameters, profiles);
}

TEST(LocalPlasma, DerivesRatesAndPressure) {
  const Plasma plasma = local({"BETA_STAR_SCALE=0.5"});
  EXPECT_EQ(plasma.electron_index, 1);
  EXPECT_DOUBLE_EQ(plasma.electron.thermal_speed, 50);
  EXPECT_DOUBLE_EQ(plasma.electron.collision_frequency, 0.2);
  EXPECT_DOUBLE_EQ(plasma.species[0].collision_frequency, 0.2 * 0.8 * 0.02 / 8);
  EXPECT_DOUBLE_EQ(plasma.species[2].collision_frequency, 0.2 * 16 * 0.1 * 0.01);
  EXPECT_DOUBLE_EQ(plasma.beta_star, 0.005 * (6.4 + 4 + 0.2));
  EXPECT_DOUBLE_EQ(plasma.beta_star_per_gradient, 0.005);
}

TEST(LocalPlasma, AdiabaticElectronsCountInThePressure) {
  const Plasma plasma = local({"N_SPECIES=1", "DENS_AE=0.8", "TEMP_AE=2", "DLNTDR_AE=2"});
  EXPECT_TRUE(plasma.adiabatic_electrons());
  EXPECT_DOUBLE_EQ(plasma.beta_star, 0.01 * (4 + 3));
}

TEST(LocalPlasma, DirectionsSetTheSigns) {
  EXPECT_EQ(local({"Q=-2"}).shape.safety_factor, 2);
  EXPECT_EQ(local().field_sign, 1);
  EXPECT_EQ(local({"BTCCW=1"}).shape.safety_factor, -2);
  EXPECT_EQ(local({"BTCCW=1"}).field_sign, -1);
}

TEST(LocalPlasma, OnlyLorentzCollisionsTakeAGivenCharge) {
  EXPECT_DOUBLE_EQ(local({"Z_EFF_METHOD=1"}).effective_charge, 1.2);
  EXPECT_DOUBLE_EQ(local({"COLLISION_MODEL=5"}).effective_charge, 1.2);
  EXPECT_DOUBLE_EQ(local({"COLLISION_MODEL=5", "Z_EFF_METHOD=1"}).effective_charge, 3);
}

TEST(LocalPlasma, FlagsDropAsymmetryAndCurvatures) {
  EXPECT_EQ(local().shape.cosine[1], 0.1);
  EXPECT_EQ(local({"UDSYMMETRY_FLAG=1"}).shape.cosine[1], 0);
  EXPECT_EQ(local({"UDSYMMETRY_FLAG=1"}).shape.elevation, 0);
  EXPECT_EQ(local().species[0].temperature_curvature, 0);
  EXPECT_EQ(local().beta_curvature, 0);
  EXPECT_EQ(local({"GLOBAL_FLAG=1"}).species[0].temperature_curvature, 0.5);
}

TEST(LocalPlasma, RefusesOverflow) {
  EXPECT_TRUE(contains(input_error_of([] { local({"Z_3=1e100"}); }), "overflow"));
}

TEST(RadialCalculus, DerivativeIsExactForAParabolaOnAnUnevenGrid) {
  const Profile x{0, 0.1, 0.35, 0.4, 1};
  const Profile error = derivative(3.0 * x * x - x, x) - (6.0 * x - 1.0);
  EXPECT_LT(std::abs(error).max(), 1e-13);
}

TEST(RadialCalculus, SplineIsTheNaturalOne) {
  const Profile x{0, 1, 3};
  const Profile f{0, 1, 0};
  EXPECT_DOUBLE_EQ(interpolate(f, x, 0.5), 0.59375);
  EXPECT_DOUBLE_EQ(interpolate(f, x, 2), 0.875);
  EXPECT_DOUBLE_EQ(interpolate(f, x, 3), 0);
}

TEST(MeasuredPlasma, RecoversTheAnalyticProfiles) {
  const Plasma plasma = measured({"QUASINEUTRAL_FLAG=0"});
  const double x = 0.51;
  const double q = -1.1 * std::exp(1.2 * x * x);
  const double major_radius = 1.8 - 0.06 * x * x;
  const double speed = plasma.units.speed;
  const std::pair<double, double> pairs[] = {
      {plasma.units.field, 2.5},
      {plasma.units.temperature, 3 * std::exp(-2.5 * x * x)},
      {plasma.shape.major_radius, major_radius / 0.6},
      {plasma.shape.shift, -0.2 * x},
      {plasma.shape.elevation_slope, 0.05},
      {plasma.shape.safety_factor, q},
      {plasma.shape.magnetic_shear, 2.4 * x * x},
      {plasma.shape.elongation_shear, 0.6 * x * x / (1.4 + 0.3 * x * x)},
      {plasma.shape.triangularity_shear, 0.6 * x * x},
      {plasma.shape.squareness, -0.04 * x * x},
      {plasma.shape.cosine_shear[1], 0.05 * x},
      {plasma.shape.sine[3], 0.01 * x * x},
      {plasma.species[0].density, 0.7},
      {plasma.species[1].mass, 6},
      {plasma.species[1].density_gradient, x},
      {plasma.electron.temperature_gradient, 5 * x},
      {plasma.flow.mach, 5e4 * (1 - x * x) * major_radius / speed},
      {plasma.flow.parallel_shear, 1e5 * x * major_radius / speed},
      {plasma.flow.exb_shear, 1e5 * x * x * 0.6 / q / speed},
  };
  for (const auto& [found, exact] : pairs) EXPECT_NEAR(found, exact, 1e-5 * std::abs(exact));
}

TEST(MeasuredPlasma, MatchesCgyro) {
  const Plasma plasma = measured();
  const std::pair<double, double> pairs[] = {
      {plasma.electron_beta, 3.888955119e-03},
      {plasma.beta_star, 2.409723355e-02},
      {plasma.debye_length, 2.072081728e-02},
      {plasma.flow.exb_shear, -3.790824983e-02},
      {plasma.units.speed, 2.739133247e+05},
      {plasma.units.rho_star, 3.810806450e-03},
      {plasma.units.particle_flux, 1.533405270e+01},
      {plasma.units.energy_flux, 3.846759092e-02},
      {plasma.units.momentum_flux, 8.426225551e-02},
      {plasma.species[0].density, 8.633337609e-01},
      {plasma.species[0].density_gradient, 1.100733300e+00},
      {plasma.species[1].collision_frequency, 1.892725345e-02},
      {plasma.electron.collision_frequency, 8.274938669e-02},
      {plasma.species[0].density_curvature, 2.363803659e-02},
      {plasma.electron.temperature_curvature, 1.908507615e-02},
      {plasma.beta_curvature, -1.298611287e-04},
  };
  for (const auto& [found, cgyro] : pairs) EXPECT_NEAR(found, cgyro, 1e-9 * std::abs(cgyro));
}

TEST(MeasuredPlasma, FirstIonRestoresNeutrality) {
  double charge = 0;
  double gradient = 0;
  for (const Species& s : measured().species) {
    charge += s.charge * s.density;
    gradient += s.charge * s.density * s.density_gradient;
  }
  EXPECT_NEAR(charge, 0, 1e-14);
  EXPECT_NEAR(gradient, 0, 1e-6);
}

TEST(MeasuredPlasma, AdiabaticElectronsMakeRoomForAnotherIon) {
  const Plasma plasma = measured({"AE_FLAG=1"});
  EXPECT_TRUE(plasma.adiabatic_electrons());
  EXPECT_EQ(plasma.species.back().charge, 2);
  EXPECT_EQ(plasma.electron.temperature_gradient, measured().electron.temperature_gradient);
}

TEST(MeasuredPlasma, ScaleKeysMultiply) {
  const Plasma plain = measured();
  const Plasma scaled = measured({"DLNTDR_SCALE_3=2", "NU_EE_SCALE=4", "MACH_SCALE=0.5"});
  EXPECT_EQ(scaled.electron.temperature_gradient, 2 * plain.electron.temperature_gradient);
  EXPECT_DOUBLE_EQ(scaled.species[0].collision_frequency, 4 * plain.species[0].collision_frequency);
  EXPECT_EQ(scaled.flow.mach, 0.5 * plain.flow.mach);
  EXPECT_NEAR(scaled.beta_star - plain.beta_star,
              plain.electron_beta * plain.electron.temperature_gradient, 1e-15);
}

TEST(MeasuredPlasma, AnIonThatVanishesAtTheEdgeKeepsItsGradients) {
  RadialProfiles profiles = tokamak();
  profiles.ions[1].density[40] = 0;
  EXPECT_NEAR(measured({}, profiles).species[1].density_gradient, 0.51, 1e-5);
  EXPECT_TRUE(contains(input_error_of([&] { measured({"RMIN=0.99"}, profiles); }), "above 0"));
}

TEST(MeasuredPlasma, RefusesWhatTheFileCannotGive) {
  RadialProfiles profiles = tokamak();
  const auto error = [&](const Overrides& overrides) {
    return input_error_of([&] { measured(overrides, profiles); });
  };
  EXPECT_EQ(error({"RMIN=1"}), "");
  EXPECT_TRUE(contains(error({"RMIN=1.01"}), "RMIN=1.01 lies outside"));
  EXPECT_TRUE(contains(error({"N_SPECIES=5"}), "has 3 ion species"));
  profiles.effective_charge = 0;
  EXPECT_TRUE(contains(error({"COLLISION_MODEL=1", "Z_EFF_METHOD=1"}), "z_eff"));
  profiles.ions[1].density *= 100;
  EXPECT_TRUE(contains(error({}), "species 1 has density -"));
}

}  // namespace
}  // namespace larmor
