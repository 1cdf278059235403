#include "testing/synthetic_flux.hpp"

#include <cmath>
#include <complex>
#include <random>

#include "runtime/support/math.hpp"

namespace larmor {

SyntheticFlux::SyntheticFlux(const FluxRecipe& recipe, std::size_t rows, std::uint64_t seed) {
  std::mt19937_64 generator(seed);
  std::normal_distribution<double> normal;
  const auto noise = [&] { return std::complex<double>{normal(generator), normal(generator)}; };
  const double memory = std::exp(-1 / recipe.correlation_time);
  const auto turn = std::polar(memory, recipe.period > 0 ? 2 * pi / recipe.period : 0);

  std::complex<double> state = noise();
  for (std::size_t row = 1; row <= rows; ++row) {
    state = turn * state + std::sqrt(1 - memory * memory) * noise();
    const double deviation = recipe.scatter * state.real();
    const double steady =
        recipe.skewed ? std::exp(deviation - recipe.scatter * recipe.scatter / 2) : 1 + deviation;
    time.push_back(static_cast<double>(row));
    const double age = time.back() / recipe.saturation_time - 1;
    value.push_back(age < 0 ? (1 + recipe.overshoot) * std::exp(12 * age)
                            : steady * (1 + recipe.overshoot * std::exp(-2 * age)));
  }
}

}  // namespace larmor
