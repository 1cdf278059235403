#include "equation/right_hand_side.hpp"

#include <gtest/gtest.h>

#include "equation/collisions/collision_matrix.hpp"
#include "equation/collisions/collision_step.hpp"
#include "testing/plain_bracket.hpp"

namespace larmor::testing {
namespace {

using Keys = std::vector<std::string>;

// A random state, and the terms of it.
class Terms {
 public:
  explicit Terms(const Keys& keys) : rig(keys), state_(rig.space.state_buffer(h.size())) {
    state_.upload(to_plain(h));
  }

  Numbers of(const TermChoice& choice) {
    StateBuffer out = rig.space.state_buffer(h.size());
    out.upload(to_plain(Numbers(h.size(), NAN)));
    RightHandSide(rig.space, solver, choice).apply(state_.data(), out.data());
    return to_host(out);
  }

  Numbers fields() const { return to_host(solver.fields()); }

  Rig rig;
  Numbers h = rig.random(rig.model.velocity.size(), 1);
  FieldSolver solver{rig.space};

 private:
  StateBuffer state_;
};

const Keys with_every_term = {"GAMMA_E=0.3", "GLOBAL_FLAG=1", "SDLNTDR_1=0.2", "ROTATION_MODEL=2",
                              "MACH=0.4"};

TEST(Equation, IsTheSumOfItsTerms) {
  Terms terms(with_every_term);
  const Numbers all = terms.of(TermChoice::all());
  Numbers sum(all.size());
  for (bool TermChoice::*term :
       {&TermChoice::streaming, &TermChoice::drifts, &TermChoice::drive, &TermChoice::shear,
        &TermChoice::bracket, &TermChoice::trapping, &TermChoice::collisions}) {
    EXPECT_GT(relative_error(sum, all), 1e-6) << "a term is zero";
    TermChoice alone;
    alone.*term = true;
    std::ranges::transform(sum, terms.of(alone), sum.begin(), std::plus());
  }
  EXPECT_LT(relative_error(sum, all), 1e-13);
}

TEST(Equation, ActsOnTheChosenSpeciesAlone) {
  Terms terms(with_every_term);
  const Numbers all = terms.of(TermChoice::all());
  for (const unsigned species : {0b001, 0b010, 0b101, 0b110}) {
    TermChoice choice = TermChoice::all();
    choice.species = species;
    Numbers expected = all;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (!choice.species[3 * i / all.size()]) expected[i] = 0;
    }
    EXPECT_LT(relative_error(terms.of(choice), expected), 1e-14) << species;
  }
}

TEST(Equation, HasTheBracketAlone) {
  Terms terms({});
  const Numbers actual = terms.of({.bracket = true});
  Numbers expected = convolved_bracket(terms.rig, terms.h, terms.rig.potential(terms.fields()));
  for (Number& value : expected) value *= BracketStrength(terms.rig.model).general;
  EXPECT_LT(relative_error(actual, expected), 1e-12);
}

TEST(Equation, UpdatesWithTheStateAsAnyOfItsSources) {
  Terms terms(with_every_term);
  const PhaseSpace& space = terms.rig.space;
  const Numbers other = terms.rig.random(terms.rig.model.velocity.size(), 2);
  const Buffer<Complex> h = to_device(terms.h);
  const Buffer<Complex> stored = to_device(other);
  for (const TermChoice& choice : {TermChoice::all(), TermChoice{.bracket = true}}) {
    Numbers expected = terms.of(choice);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      expected[i] = 0.01 * expected[i] + 0.3 * terms.h[i] - 0.7 * other[i];
    }
    const Buffer<Complex> out(test_device(), expected.size());
    for (const StageUpdate& update :
         {StageUpdate{2, 1, false, {h.data(), stored.data()}, {out.data()}, {{0.01, {0.3, -0.7}}}},
          StageUpdate{
              2, 1, false, {stored.data(), h.data()}, {out.data()}, {{0.01, {-0.7, 0.3}}}}}) {
      RightHandSide(space, terms.solver, choice).advance(h.data(), nullptr, update, nullptr);
      EXPECT_LT(relative_error(to_host(out), expected), 1e-14);
      terms.solver.solve(out.data());
      terms.solver.solve(h.data());
    }
  }
}

class EquationCollisions : public ::testing::TestWithParam<Keys> {};

TEST_P(EquationCollisions, EqualTheMatrixTimesH) {
  Terms terms(GetParam());
  const Rig& rig = terms.rig;
  const Numbers actual = terms.of({.collisions = true});
  const Numbers big_h = rig.nonadiabatic(terms.h, terms.fields());
  const CollisionMatrix matrix_at = collision_matrix_of(rig.model);
  Numbers expected(actual.size());
  rig.model.for_each_point([&](int t, int n, int p, int point) {
    const Matrix matrix = matrix_at(t, rig.model.scaled_wavenumber(t, n, p));
    for (int i = 0; i < matrix.rows(); ++i) {
      for (int j = 0; j < matrix.columns(); ++j) {
        expected[rig.at(i, point)] += matrix(i, j) * big_h[rig.at(j, point)];
      }
    }
  });
  EXPECT_LT(relative_error(actual, expected), 1e-12);
}

// Crank-Nicolson differs from the rate in proportion to the step.
TEST_P(EquationCollisions, WithTrappingAreTheLimitOfTheImplicitStep) {
  std::vector<double> errors;
  for (const char* step : {"DELTA_T=1e-6", "DELTA_T=1e-7"}) {
    Keys keys = GetParam();
    keys.insert(keys.end(), {step, "MAX_TIME=1e-3"});
    Terms terms(keys);
    const Numbers rate = terms.of({.trapping = true, .collisions = true});
    Registers registers(test_device(), 3, terms.h.size());
    registers[0].upload(to_plain(terms.h));
    make_collision_step(terms.rig.space, registers)->apply(registers, terms.solver.fields().data());
    Numbers change = to_host(registers[0]);
    for (std::size_t i = 0; i < change.size(); ++i) {
      change[i] = (change[i] - terms.h[i]) / terms.rig.model.time_step();
    }
    errors.push_back(relative_error(change, rate));
  }
  EXPECT_LT(errors[1], 1e-3);
  EXPECT_NEAR(errors[0] / errors[1], 10, 0.5);
}

INSTANTIATE_TEST_SUITE_P(Equation, EquationCollisions,
                         ::testing::Values(Keys{}, Keys{"COLLISION_MODEL=1"},
                                           Keys{"COLLISION_MODEL=2", "N_FIELD=2"},
                                           Keys{"COLLISION_MODEL=5"}, Keys{"COLLISION_KPERP=0"},
                                           Keys{"ROTATION_MODEL=2", "MACH=0.5"},
                                           Keys{"COLLISION_MODEL=6", "N_THETA=3", "N_RADIAL=5",
                                                "N_ENERGY=2", "N_XI=4"}));

TEST(Equation, KeepsSixDigitsInSinglePrecision) {
  for (Keys keys : {with_every_term,
                    Keys{"COLLISION_MODEL=6", "N_THETA=3", "N_RADIAL=5", "N_ENERGY=2", "N_XI=4"}}) {
    const Numbers in_double = Terms(keys).of({.collisions = true});
    keys.emplace_back("SINGLE_PRECISION_FLAG=1");
    EXPECT_LT(relative_error(Terms(keys).of({.collisions = true}), in_double), 1e-6);
  }
}

}  // namespace
}  // namespace larmor::testing
