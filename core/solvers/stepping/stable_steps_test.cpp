#include "solvers/stepping/stable_steps.hpp"

#include <gtest/gtest.h>

#include <random>

#include "problem/model/rates.hpp"
#include "runtime/support/math.hpp"
#include "solvers/stepping/tableau.hpp"
#include "testing/rig.hpp"

namespace larmor::testing {
namespace {

// What a step of y′ = λ·y multiplies |y| by, where z = λ·Δt.
double growth(const Tableau& method, Number z) {
  Numbers slopes;
  const auto sum = [&](const std::vector<double>& weights) {
    Number y = 1;
    for (std::size_t j = 0; j < weights.size(); ++j) y += weights[j] * slopes[j];
    return y;
  };
  slopes.push_back(z);
  for (const std::vector<double>& row : method.stages) slopes.push_back(z * sum(row));
  return std::abs(sum(method.solution));
}

// A flow that is the same at every θ adds its own rate to each frequency, and none can add more.
TEST(StableSteps, KeepStreamingAndAnyFlowStableInBothMethods) {
  std::mt19937 random(5);
  std::uniform_real_distribution<double> uniform;
  for (int trial = 0; trial < 300; ++trial) {
    const double strength = trial % 2 == 0 ? 1 : 3 * square(uniform(random));
    const Model model = make_model({"GAMMA_E=0", "NUP_THETA=" + std::to_string(1 + trial % 3),
                                    "UP_THETA=" + std::to_string(strength)});
    const Numbers eigenvalues = streaming_eigenvalues(model, FastSpecies(model).first);
    double at_rest = 0;
    for (const Number& eigenvalue : eigenvalues) at_rest = std::max(at_rest, std::abs(eigenvalue));
    const double flow = at_rest * std::exp(6 * uniform(random) - 3);
    const StableSteps limits(model, at_rest,
                             [&](double) { return std::vector<double>(model.n_theta(), flow); });

    const auto worst = [&](const Tableau& method, double step) {
      double most = 0;
      for (const Number& eigenvalue : eigenvalues) {
        for (int i = -4; i <= 4; ++i)
          most = std::max(most, growth(method, step * (eigenvalue + Number(0, flow * i / 4))));
      }
      return most;
    };
    const Tableau rk4 = tableau_of(Integrator::rk4);
    EXPECT_LE(worst(rk4, limits.whole), 1 + 1e-12) << trial;
    EXPECT_LE(worst(five_stage_tableau(), limits.whole_in_five_stages), 1 + 1e-12) << trial;
    if (strength != 1 || trial % 3 != 2)
      continue;  // with the usual upwinding, little is given away
    EXPECT_GT(worst(rk4, 1.3 * limits.whole), 1.01) << trial;
    EXPECT_GT(worst(five_stage_tableau(), 1.3 * limits.whole_in_five_stages), 1.01) << trial;
  }
}

}  // namespace
}  // namespace larmor::testing
