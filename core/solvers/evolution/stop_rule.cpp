#include "solvers/evolution/stop_rule.hpp"

#include <fmt/core.h>

#include <cmath>
#include <string>

namespace larmor {
namespace {

// These have only the digits that are kept of a row. So a run that is given its earlier rows back
// decides exactly as an uninterrupted one does.

double kept_time(const Model& model, double time) {
  return std::stod(
      fmt::format("{:.{}E}", time, kept_decimals(model.parameters.output.double_precision)));
}

double kept_energy_flux(const Model& model, const Fluxes& fluxes) {
  const auto average = model.plasma.flow.exb_shear != 0 ? &Fluxes::central : &Fluxes::average;
  double total = 0;
  for (int s = 0; s < fluxes.n_species; ++s) {
    double of_species = 0;
    for (int n = 0; n < fluxes.n_toroidal; ++n) {
      for (int f = 0; f < fluxes.n_field; ++f) {
        const double flux = (fluxes.*average)(s, energy_flux, f, n);
        of_species += model.parameters.output.double_precision ? flux : static_cast<float>(flux);
      }
    }
    total += of_species;
  }
  return total;
}

}  // namespace

std::optional<Outcome> StopRule::verdict_after(const PrintStep& row) {
  if (!model_.parameters.nonlinear) return verdict_on(row.measurement.frequencies);
  const double flux = kept_energy_flux(model_, row.measurement.fluxes);
  if (!(std::abs(flux) < Series::largest_value)) energy_flux.reset();
  if (!energy_flux) return std::nullopt;
  energy_flux->time.push_back(kept_time(model_, row.time));
  energy_flux->flux.push_back(flux);

  const double tolerance = model_.parameters.time.flux_tolerance;
  const Series series = energy_flux->series();
  if (tolerance > 0 && is_time_to_decide(series.rows()) &&
      is_known_within(series, tolerance, onset)) {
    return Outcome::converged;
  }
  return std::nullopt;
}

std::optional<Outcome> StopRule::verdict_on(const std::vector<Frequency>& frequencies) const {
  if (frequencies.size() != 1) return std::nullopt;
  if (frequencies[0].underflow) return Outcome::stable;
  if (frequencies[0].spread < model_.parameters.time.frequency_tolerance) return Outcome::converged;
  return std::nullopt;
}

}  // namespace larmor
