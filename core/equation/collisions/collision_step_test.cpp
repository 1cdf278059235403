#include <gtest/gtest.h>

#include "equation/collisions/dense_step.hpp"
#include "equation/collisions/factored_step.hpp"
#include "equation/fields/field_solver.hpp"
#include "testing/rig.hpp"

namespace larmor::testing {
namespace {

using Keys = std::vector<std::string>;

class Experiment {
 public:
  explicit Experiment(const Keys& keys)
      : rig(keys), terms(rig.model), h(rig.random(rig.model.velocity.size(), 1)) {}

  CollisionMatrix dense_operator() const {
    return [this](int theta, double wavenumber) { return terms.matrix(theta, wavenumber); };
  }

  Numbers after(CollisionStep&& step) {
    registers[0].upload(to_plain(h));
    solver.solve(registers.state());
    step.apply(registers, collisions_need_fields(rig.model, rig.space.block)
                              ? solver.fields().data()
                              : nullptr);
    return to_host(registers[0]);
  }

  Numbers after_dense_step() { return after(DenseCollisionStep(rig.space, dense_operator())); }

  // The largest ‖A·y − 2h‖/(‖A‖·‖y‖) of any point, where (I − P)·y = h + h′. Unlike a difference
  // between two solutions, this does not grow with A's condition number.
  double backward_error(const Numbers& result) const {
    double worst = 0;
    const int size = rig.model.velocity.size();
    rig.model.for_each_point([&](int t, int n, int p, int point) {
      if (rig.model.spectrum.is_unused(n, p)) return;
      const DenseSystem system(rig.model, dense_operator(), t, n, p);
      Matrix before(size, 1);
      Matrix sum(size, 1);
      for (int v = 0; v < size; ++v) {
        before(v, 0) = h[rig.at(v, point)].real();
        sum(v, 0) = before(v, 0) + result[rig.at(v, point)].real();
      }
      const Matrix y = solve(system.identity_less_fields, sum);
      const double error = infinity_norm(system.implicit * y - 2 * before) /
                           (infinity_norm(system.implicit) * infinity_norm(y));
      if (!(error <= worst)) worst = error;
    });
    return worst;
  }

  Rig rig;
  CollisionTerms terms;
  Numbers h;
  Registers registers{test_device(), 3, h.size()};
  FieldSolver solver{rig.space};
};

class FactoredTwin : public ::testing::TestWithParam<Keys> {};

TEST_P(FactoredTwin, EqualsTheDenseStep) {
  Experiment e(GetParam());
  const Numbers dense = e.after_dense_step();
  EXPECT_GT(relative_error(dense, e.h), 1e-3);
  EXPECT_LT(
      relative_error(e.after(FactoredCollisionStep(e.rig.space, e.terms, e.registers)), dense),
      1e-11);
}

INSTANTIATE_TEST_SUITE_P(
    Options, FactoredTwin,
    ::testing::Values(Keys{}, Keys{"COLLISION_MODEL=1"}, Keys{"COLLISION_MODEL=2", "N_FIELD=2"},
                      Keys{"COLLISION_MODEL=1", "COLLISION_FIELD_MODEL=0"},
                      Keys{"COLLISION_KPERP=0", "COLLISION_FIELD_MODEL=0"},
                      Keys{"COLLISION_ENE_DIFFUSION=0", "COLLISION_ION_MODEL=1"},
                      Keys{"ROTATION_MODEL=2", "MACH=0.5", "LAMBDA_STAR=0.2", "E_FIX=3"},
                      Keys{"N_SPECIES=1", "N_FIELD=1", "EXPLICIT_TRAP_FLAG=1"},
                      Keys{"N_RADIAL=70", "N_THETA=3", "N_TOROIDAL=2", "N_ENERGY=2"},
                      Keys{"N_SPECIES=5", "DENS_1=0.6", "DENS_4=0.06", "MASS_4=1.5", "Z_5=2",
                           "DENS_5=0.05", "MASS_5=2", "N_THETA=3"}));

// A GPU takes these in its wide tiles, and in its largest narrow ones.
INSTANTIATE_TEST_SUITE_P(
    ManyVelocities, FactoredTwin,
    ::testing::Values(Keys{"N_SPECIES=1", "N_FIELD=1", "N_THETA=3", "N_RADIAL=23", "N_XI=46"},
                      Keys{"N_SPECIES=1", "N_FIELD=1", "N_THETA=3", "N_ENERGY=5", "N_XI=40"}));

class KeptResponses : public ::testing::TestWithParam<bool> {};

INSTANTIATE_TEST_SUITE_P(FactoredStep, KeptResponses, ::testing::Bool());

TEST_P(KeptResponses, IsAccurateFromLongToShortWavelengths) {
  for (const char* wavenumber : {"0.001", "0.01", "0.1", "1", "10", "100"}) {
    Experiment e({std::string("KY=") + wavenumber, "NONLINEAR_FLAG=0", "N_TOROIDAL=1", "N_RADIAL=1",
                  "BOX_SIZE=1", "N_ENERGY=6", GetParam() ? "N_XI=8" : "N_XI=2", "N_THETA=4"});
    const Numbers dense = e.after_dense_step();
    FactoredCollisionStep step(e.rig.space, e.terms, e.registers);
    ASSERT_EQ(step.keeps_responses(), GetParam());
    const Numbers factored = e.after(std::move(step));
    EXPECT_LT(e.backward_error(factored), 1e-13) << wavenumber;
    // A's condition number grows as (k⊥ρ)⁻⁴, and bounds how well any two solutions can agree.
    const Matrix implicit = DenseSystem(e.rig.model, e.dense_operator(), 2, 0, 0).implicit;
    const double condition = infinity_norm(implicit) * infinity_norm(inverse(implicit));
    EXPECT_LT(relative_error(factored, dense), 1e-14 * condition) << wavenumber;
  }
}

TEST(FactoredStep, FallsBackToTheSchurForm) {
  Experiment e({"DELTA_T=0.2"});
  EXPECT_FALSE(FactoredCollisionStep(e.rig.space, e.terms, e.registers).uses_schur_form());
  FactoredCollisionStep step(e.rig.space, e.terms, e.registers, 0);
  EXPECT_TRUE(step.uses_schur_form());
  EXPECT_LT(relative_error(e.after(std::move(step)), e.after_dense_step()), 1e-11);
}

TEST(SimpleStep, EqualsTheDenseStepWithFixedFields) {
  Experiment simple({"COLLISION_MODEL=5", "N_XI=10"});
  Experiment dense({"COLLISION_MODEL=1", "N_XI=10", "COLLISION_FIELD_MODEL=0"});
  EXPECT_LT(relative_error(
                simple.after(std::move(*make_collision_step(simple.rig.space, simple.registers))),
                dense.after_dense_step()),
            1e-12);
}

}  // namespace
}  // namespace larmor::testing
