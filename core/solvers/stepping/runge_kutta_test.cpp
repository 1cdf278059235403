#include "solvers/stepping/runge_kutta.hpp"

#include <gtest/gtest.h>

#include <complex>

#include "backend/devices.hpp"
#include "runtime/support/error.hpp"

namespace larmor {
namespace {

using Number = std::complex<double>;

// y′ = c·y², whose solution is y = 1/(1/y₀ − c·t).
class Riccati {
 public:
  Riccati(Integrator integrator, double step, double tolerance, Number coefficient)
      : method(*host_, {.integrator = integrator, .step = step, .error_tolerance = tolerance},
               StagePlan(tableau_of(integrator))),
        coefficient_(coefficient) {
    *registers_.state().as<double>() = {1, 0};
  }

  void advance() {
    method.advance(
        registers_, slope(), [&] { return OneLane::abs(*registers_.state().as<double>()); },
        &norms);
  }

  bool try_step(const StagePlan& plan, double length, int stages_allowed) {
    const auto prepare = [&](int stage, StatePointer /*input*/) { return stage < stages_allowed; };
    return method.try_step(plan, length, registers_, prepare, slope(), &norms);
  }

  double error_at(double time) const {
    return std::abs(
        Number(registers_.state().as<double>()->re, registers_.state().as<double>()->im) -
        1.0 / (1.0 - coefficient_ * time));
  }

 private:
  RungeKutta::Slope slope() {
    return [this](StatePointer input, bool /*at_start*/, const StageUpdate& update, Complex* sums) {
      const Complex* y = input.as<double>();
      const Number rate = coefficient_ * Number(y->re, y->im) * Number(y->re, y->im);
      *sums += update.apply(OneLane{}, 0, {rate.real(), rate.imag()});
      if (update.is_last) history.emplace_back(method.accepted, method.rejected);
    };
  }

  std::unique_ptr<Device> host_ = make_cpu_device();

 public:
  RungeKutta method;
  Complex norms{};
  std::vector<std::pair<Offset, Offset>> history;  // the counts before each attempt

 private:
  Number coefficient_;
  Registers registers_{*host_, method.n_registers(), 1};
};

struct Expectation {
  Integrator integrator;
  int order;
  int estimate_order;
  int registers;
  double step;  // at which the error is well above rounding
};

class Integrators : public ::testing::TestWithParam<Expectation> {};

TEST_P(Integrators, ConvergeAtTheirOrder) {
  const Expectation expected = GetParam();
  double errors[2];
  double estimates[2];
  for (int i = 0; i < 2; ++i) {
    Riccati problem(expected.integrator, expected.step / (1 + i), 1e9, {0, 1});
    problem.advance();
    errors[i] = problem.error_at(expected.step / (1 + i));
    estimates[i] = problem.norms.re;
  }
  // One step's error is an order higher than the method's.
  EXPECT_GT(std::log2(errors[0] / errors[1]), expected.order + 0.7);
  EXPECT_GT(std::log2(estimates[0] / estimates[1]), expected.estimate_order + 0.7);
  EXPECT_GT(estimates[1], errors[1]);
}

TEST_P(Integrators, HoldFewCopiesOfTheState) {
  const StagePlan plan(tableau_of(GetParam().integrator));
  EXPECT_EQ(plan.n_registers, GetParam().registers);
  EXPECT_LE(plan.n_registers, StageUpdate::capacity);
}

// One step of y′ = λ·y from 1: the solution, and its estimated error.
std::pair<Number, double> linear_step(Integrator integrator, bool in_powers) {
  const std::unique_ptr<Device> host = make_cpu_device();
  RungeKutta method(*host, {.integrator = integrator, .step = 1, .error_tolerance = 1e9},
                    StagePlan(tableau_of(integrator), in_powers));
  Registers registers(*host, method.n_registers(), 1);
  *registers.state().as<double>() = {1, 0};
  Complex norms{};
  const auto slope = [](StatePointer y, bool /*at_start*/, const StageUpdate& update,
                        Complex* sums) {
    *sums += update.apply(OneLane{}, 0, Complex{-0.4, 1.3} * *y.as<double>());
  };
  method.advance(
      registers, slope, [] { return 1.0; }, &norms);
  return {{registers.state().as<double>()->re, registers.state().as<double>()->im}, norms.re};
}

TEST_P(Integrators, GiveTheSameLinearStepInPowers) {
  const auto [solution, error] = linear_step(GetParam().integrator, false);
  const auto [in_powers, error_in_powers] = linear_step(GetParam().integrator, true);
  EXPECT_LT(std::abs(in_powers - solution), 1e-12);
  EXPECT_NEAR(error_in_powers, error, 1e-12);
}

INSTANTIATE_TEST_SUITE_P(All, Integrators,
                         ::testing::Values(Expectation{Integrator::rk4, 4, 2, 3, 0.05},
                                           Expectation{Integrator::cash_karp, 5, 4, 5, 0.05},
                                           Expectation{Integrator::bogacki_shampine, 5, 4, 5, 0.05},
                                           Expectation{Integrator::verner, 7, 6, 6, 0.1}));

TEST(RungeKutta, TheMethodsOfAutomaticStepsHaveTheirOrderAndCanGoBack) {
  const StagePlan usual(tableau_of(Integrator::rk4));
  for (const auto& [plan, order] : {std::pair{StagePlan(five_stage_tableau()), 3},
                                    std::pair{StagePlan::rk4_that_can_go_back(), 4}}) {
    ASSERT_LE(plan.n_registers, usual.n_registers);
    EXPECT_LE(plan.most_sources(), usual.most_sources());
    double errors[2];
    for (int i = 0; i < 2; ++i) {
      const double step = 0.05 / (1 + i);
      Riccati problem(Integrator::rk4, 1, 1e9, {0, 1});
      EXPECT_FALSE(problem.try_step(plan, 7, 3));
      EXPECT_EQ(problem.error_at(0), 0);
      EXPECT_TRUE(problem.try_step(plan, step, 5));
      errors[i] = problem.error_at(step);
      EXPECT_GT(problem.norms.re, errors[i]);
      EXPECT_LT(problem.norms.re, step * step * step);
    }
    EXPECT_GT(std::log2(errors[0] / errors[1]), order + 0.9);
  }
}

// The solution steepens through the step, so sub-steps that passed at first fail later.
TEST(RungeKutta, ARejectionAfterAnAcceptedSubstepGoesBackOnlyToThatSubstep) {
  for (const Integrator integrator :
       {Integrator::cash_karp, Integrator::bogacki_shampine, Integrator::verner}) {
    Riccati problem(integrator, 0.9, 1e-7, {1, 0.05});
    problem.advance();
    bool happened = false;
    for (std::size_t i = 1; i < problem.history.size(); ++i) {
      happened |=
          problem.history[i].first > 0 && problem.history[i].second > problem.history[i - 1].second;
    }
    EXPECT_TRUE(happened);
    EXPECT_LT(problem.error_at(0.9), 1e-4);
  }
}

TEST(RungeKutta, GivesUpAtASingularity) {
  Riccati problem(Integrator::cash_karp, 2, 1e-7, {1, 0});
  EXPECT_THROW(problem.advance(), NumericalError);
}

}  // namespace
}  // namespace larmor
