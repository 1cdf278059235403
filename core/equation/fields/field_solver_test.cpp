#include "equation/fields/field_solver.hpp"

#include <gtest/gtest.h>

#include "runtime/support/math.hpp"
#include "testing/rig.hpp"

namespace larmor::testing {
namespace {

// Maxwell's equations in terms of H, which have no Bessel sums on the left.
void expect_maxwell(const std::vector<std::string>& keys) {
  const Rig rig(keys);
  const Model& model = rig.model;
  const Species& electron = model.plasma.electron;
  const Numbers h = rig.random(model.velocity.size(), 1);
  const Buffer<Complex> state = to_device(h);
  FieldSolver solver(rig.space);
  solver.solve(state.data());
  const Numbers fields = to_host(solver.fields());
  const Numbers big_h = rig.nonadiabatic(h, fields);

  for (int f = 0; f < model.n_field(); ++f) {
    Numbers left(model.n_points());
    Numbers right(model.n_points());
    model.for_each_point([&](int t, int n, int p, int point) {
      const Number field = fields[rig.at(f, point)];
      const double k_rho = model.perpendicular_wavenumber(t, n, p) * model.spectrum.rho;
      for (int i = 0; i < model.velocity.size(); ++i) {
        const VelocityIndex v = model.velocity.unpack(i);
        const Species& species = model.plasma.species[v.species];
        const double weight =
            species.charge * model.density(t, v.species) * model.velocity.weight(v);
        right[point] += weight * rig.field_factor(f, v, t, n, p) * big_h[rig.at(i, point)];
        if (f == 0) left[point] += weight * species.charge / species.temperature * field;
      }
      if (f > 0) {
        left[point] = -2 * electron.density * electron.temperature / model.plasma.electron_beta *
                      (f == 1 ? square(k_rho) : 1) * field;
        return;
      }
      Number departure = model.plasma.adiabatic_electrons() ? field : 0;
      for (int j = 0; model.plasma.adiabatic_electrons() && n == 0 && j < model.n_theta(); ++j) {
        departure -= model.line.weight[j] * fields[model.point(j, 0, p)];
      }
      left[point] += electron.density / electron.temperature *
                     (square(k_rho * model.plasma.debye_length) * field + departure);
    });
    EXPECT_LT(relative_error(left, right), 1e-11) << "field " << f;
  }
}

TEST(FieldSolver, SolvesThreeFieldsWithDebyeShielding) { expect_maxwell({"LAMBDA_STAR=0.4"}); }

TEST(FieldSolver, SolvesTwoFieldsInARotatingPlasma) {
  expect_maxwell({"N_FIELD=2", "ROTATION_MODEL=2", "MACH=0.4", "BTCCW=1"});
}

TEST(FieldSolver, AdiabaticElectronsIgnoreTheSurfaceAverage) {
  expect_maxwell({"N_FIELD=1", "N_SPECIES=1", "DENS_1=1", "TEMP_AE=1.3"});
}

TEST(FieldSolver, MeasuresTheState) {
  const Rig rig({});
  const Numbers h = rig.random(rig.model.velocity.size(), 2);
  double expected = 0;
  for (const Number& value : h) expected += std::abs(value);
  const Buffer<Complex> state = to_device(h);
  const Buffer<Complex> total(test_device(), 1);
  FieldSolver solver(rig.space);
  solver.solve(state.data(), FieldSolver::Need::all_and_magnitude);
  solver.accumulate_magnitude(total.data());
  EXPECT_LT(relative_error(to_host(total), {expected}), 1e-13);
}

}  // namespace
}  // namespace larmor::testing
