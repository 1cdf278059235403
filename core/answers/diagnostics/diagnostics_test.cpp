#include "answers/diagnostics/diagnostics.hpp"

#include <gtest/gtest.h>

#include "runtime/support/math.hpp"
#include "solvers/stepping/stepper.hpp"
#include "testing/rig.hpp"

namespace larmor::testing {
namespace {

constexpr Number i_unit{0, 1};

// Three consecutive steps from a random state, newest last, and what was measured at the third.
struct Sequence {
  explicit Sequence(const Rig& rig) {
    PlasmaState state(rig.space, Stepper::registers_for(rig.model));
    Stepper stepper(state);
    state.registers[0].upload(to_plain(rig.random(rig.model.velocity.size(), 1)));
    state.start();
    Diagnostics diagnostics(state);
    for (int left = 2; left >= 0; --left) {
      stepper.advance([&] {
        fields.push_back(to_host(state.field_solver.fields()));
        big_h.push_back(rig.nonadiabatic(to_host(state.registers[0]), fields.back()));
        if (left > 0) diagnostics.skip(left);
        if (left == 0) measurement = diagnostics.measure();
      });
    }
  }

  std::vector<Numbers> fields;
  std::vector<Numbers> big_h;
  Measurement measurement{};
};

Number rate(const std::vector<Numbers>& series, std::size_t i, double step) {
  return (3.0 * series[2][i] - 4.0 * series[1][i] + series[0][i]) / (2 * step);
}

// The factor of field f in the part of the momentum flux that gyration carries.
double gyration_factor(const Rig& rig, int f, VelocityIndex v, int t, int n, int p) {
  const Model& model = rig.model;
  const SurfacePoint& at = model.line.points[t];
  const Species& species = model.plasma.species[v.species];
  const double wavenumber = model.scaled_wavenumber(t, n, p);
  const double argument = wavenumber * model.gyroradius(v);
  const double disc = j0(argument) + jn(2, argument);
  const double common = 2 * model.spectrum.rho * at.poloidal_field / at.field *
                        model.normal_wavenumber(t, n, p) * rig.field_factor(2, v, t, n, p) / disc;
  if (f == 0) return common * disc / 2;
  if (f == 1)
    return -common * model.parallel_speed(v) * (disc / 2 + j0(argument) / square(argument));
  return common * species.charge / (species.mass * at.field * square(wavenumber)) *
         (disc - j0(argument));
}

// Σ over points and velocities of H(p) against the potential at p − l.
Number correlation(const Rig& rig, const Sequence& run, int l, int s, int kind, int f, int n) {
  const Model& model = rig.model;
  const Species& species = model.plasma.species[s];
  Number sum = 0;
  model.for_each_point([&](int t, int mode, int p, int point) {
    if (mode != n || p - l < 0 || p - l >= model.spectrum.n_radial) return;
    const SurfacePoint& at = model.line.points[t];
    for (int i = s * model.velocity.per_species(); i < (s + 1) * model.velocity.per_species();
         ++i) {
      const VelocityIndex v = model.velocity.unpack(i);
      const double factor = rig.field_factor(f, v, t, n, p - l);
      const Number big_h = run.big_h[2][rig.at(i, point)];
      const Number field = std::conj(run.fields[2][rig.at(f, point - l)]);
      const double toroidal_speed =
          model.plasma.flow.mach * at.major_radius / model.plasma.shape.major_radius +
          at.toroidal_field / at.field * model.parallel_speed(v);
      const Number flow = i_unit * big_h * factor * field;
      const Number terms[] = {
          flow,
          flow * species.temperature *
              (model.velocity.energy[v.energy] + model.asymmetry.potential_energy(t, s)),
          species.mass * at.major_radius *
              (flow * toroidal_speed + big_h * gyration_factor(rig, f, v, t, n, p - l) * field),
          species.charge / 2 * factor *
              (big_h * std::conj(rate(run.fields, rig.at(f, point - l), model.time_step())) -
               rate(run.big_h, rig.at(i, point), model.time_step()) * field)};
      sum += model.line.weight[t] * model.density(t, s) * model.velocity.weight(v) * terms[kind];
    }
  });
  return sum * (kind == energy_exchange ? 1 : model.spectrum.ky(n) * model.spectrum.rho) /
         square(model.spectrum.rho);
}

const std::vector<std::string> keys = {"ROTATION_MODEL=2", "MACH=0.3",    "EXCH_FLAG=1",
                                       "N_GLOBAL=2",       "N_THETA=4",   "N_ENERGY=2",
                                       "N_XI=4",           "N_RADIAL=7",  "MOMENT_PRINT_FLAG=1",
                                       "THETA_PLOT=2",     "DELTA_T=1e-4"};

TEST(Diagnostics, FluxesEqualPlainSums) {
  const Rig rig(keys);
  const Sequence run(rig);
  for (int kind = 0; kind < flux_kinds; ++kind) {
    Numbers actual;
    Numbers expected;
    for (int series = 0; series < 9; ++series) {
      for (int l = 0; l <= 2; ++l) {
        const int n = 1 + l % 2;
        const Complex flux = run.measurement.fluxes.at(l, series / 3, kind, series % 3, n);
        actual.emplace_back(flux.re, flux.im);
        expected.push_back(correlation(rig, run, l, series / 3, kind, series % 3, n) +
                           std::conj(correlation(rig, run, -l, series / 3, kind, series % 3, n)));
      }
    }
    EXPECT_LT(relative_error(actual, expected), 1e-10) << kind;
  }
}

TEST(Diagnostics, MomentsEqualPlainSums) {
  const Rig rig(keys);
  const Model& model = rig.model;
  const Sequence run(rig);
  Numbers actual;
  for (const Complex& value : run.measurement.moments) actual.emplace_back(value.re, value.im);
  Numbers expected(actual.size());
  model.for_each_point([&](int t, int n, int p, int point) {
    for (int i = 0; t % 2 == 0 && i < model.velocity.size(); ++i) {
      const VelocityIndex v = model.velocity.unpack(i);
      const Species& species = model.plasma.species[v.species];
      const Number delta_f = rig.field_factor(0, v, t, n, p) * run.big_h[2][rig.at(i, point)] -
                             species.charge / species.temperature * run.fields[2][point];
      const double powers[] = {
          1,
          species.temperature *
              (model.velocity.energy[v.energy] + model.asymmetry.potential_energy(t, v.species)),
          model.parallel_speed(v)};
      for (int m = 0; m < 3; ++m) {
        expected[(((m * 3 + n) * 3 + v.species) * 2 + t / 2) * 7 + p] +=
            model.density(t, v.species) * model.velocity.weight(v) * powers[m] * delta_f /
            model.spectrum.rho;
      }
    }
  });
  EXPECT_LT(relative_error(actual, expected), 1e-12);
}

TEST(Diagnostics, FrequencyOfAPureModeIsExact) {
  const Model model = make_model({});
  const Number frequency(-0.7, 0.25);
  const Numbers before = random_numbers(model.n_points(), 1);
  Numbers after = before;
  for (Number& value : after) value *= std::exp(-i_unit * frequency * model.time_step());
  const Frequency measured = measure_frequency(model, 1, to_plain(after), to_plain(before));
  EXPECT_NEAR(measured.value.re, -0.7, 1e-12);
  EXPECT_NEAR(measured.value.im, 0.25, 1e-12);
  EXPECT_LT(measured.spread, 1e-12);
  EXPECT_FALSE(measured.underflow);

  const std::vector<Complex> nothing(model.n_points());
  EXPECT_TRUE(measure_frequency(model, 1, nothing, nothing).underflow);
}

}  // namespace
}  // namespace larmor::testing
