#include "solvers/eigen/search_range.hpp"

#include <algorithm>
#include <cmath>

namespace larmor {
namespace {

// Of the drive at ε = 5/2, or of the magnetic drift if that is faster.
double frequency_of(const Model& model, const Species& species, double temperature) {
  const double gradient = std::abs(species.density_gradient) +
                          std::abs(species.temperature_gradient) +
                          std::abs(model.plasma.flow.parallel_shear) / species.thermal_speed;
  const double curvature = 4 / model.plasma.shape.major_radius;
  return std::abs(model.spectrum.ky(0) * model.spectrum.rho) * temperature *
         std::max(gradient, curvature);
}

}  // namespace

// The steps of a search grow as the range over the growth rate, so fast ions widen it only so far.
SearchRange::SearchRange(const Model& model) {
  constexpr double hottest_thermal = 4;
  constexpr double most_widening = 3;
  const Plasma& plasma = model.plasma;
  double thermal = 0;
  double fastest = 0;
  for (const Species& species : plasma.species) {
    const double temperature =
        std::max(species.temperature / std::abs(species.charge), plasma.electron.temperature);
    const double capped = std::min(temperature, hottest_thermal * plasma.electron.temperature);
    thermal = std::max(thermal, frequency_of(model, species, capped));
    fastest = std::max(fastest, frequency_of(model, species, temperature));
  }
  highest_frequency = 1.5 * std::min(fastest, most_widening * thermal);
  slowest_growth = 0.01 * thermal;
  shift = highest_frequency / 3;
}

}  // namespace larmor
