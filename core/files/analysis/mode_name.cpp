#include "files/analysis/mode_name.hpp"

#include <algorithm>
#include <cmath>

namespace larmor {
namespace {

// In a row that strays more than this, several modes are mixed.
constexpr double most_drift_for_a_name = 0.1;
constexpr double most_parallel_field_of_kbm = 0.4;
constexpr double least_ion_wavenumber_of_etg = 2;
constexpr double least_ion_drive_of_itg = 0.1;
constexpr double least_temperature_of_fast_ions = 10;

// What the rule needs of the plasma, and of the free energy that a mode takes from it.
struct Fingerprint {
  // The shares of that energy. The rest comes from the parallel flow's shear.
  double ion_temperature = 0;
  double electron_temperature = 0;
  double density = 0;
  double fast_ions = 0;

  bool has_electrons = false;
  // Of the densest thermal ions: ky·ρi and ω*p. Adiabatic ions act like infinite orbits.
  double ion_wavenumber = INFINITY;
  double ion_diamagnetic_frequency = 0;
  double alpha = 0;  // MHD's −q²R·dβ/dr
};

// A species feeds the mode at the rate T·Γ/Ln + (Q − 3/2·T·Γ)/LT + Π·γp/R.
Fingerprint fingerprint_of(double ky, const std::vector<QuasilinearWeights>& weights,
                           const SetupRecord& record) {
  const auto plasma = [&](const char* key) { return record.values.at(key); };
  Fingerprint found;
  double flow = 0;
  double most_ions = 0;
  for (std::size_t s = 0; s < weights.size(); ++s) {
    const auto species = [&](const char* stem) { return record.of_species(stem, s); };
    const double temperature = species("TEMP");
    const double convected = temperature * weights[s].particle;
    const double by_density = convected * species("DLNNDR");
    const double by_temperature = (weights[s].energy - 1.5 * convected) * species("DLNTDR");
    const double pressure_gradient = temperature * (species("DLNNDR") + species("DLNTDR"));
    flow += weights[s].momentum * plasma("GAMMA_P") / plasma("RMAJ");
    found.alpha += plasma("Q") * plasma("Q") * plasma("RMAJ") * plasma("BETAE_UNIT") *
                   species("DENS") * pressure_gradient;
    const bool is_electron = species("Z") < 0;
    if (!is_electron && temperature >= least_temperature_of_fast_ions) {
      found.fast_ions += by_density + by_temperature;
      continue;
    }
    found.density += by_density;
    (is_electron ? found.electron_temperature : found.ion_temperature) += by_temperature;
    found.has_electrons |= is_electron;
    if (is_electron || species("DENS") <= most_ions) continue;
    most_ions = species("DENS");
    found.ion_wavenumber = ky * std::sqrt(temperature * species("MASS")) / species("Z");
    found.ion_diamagnetic_frequency = ky * pressure_gradient / species("Z");
  }
  // Taken so, the shares hold whichever sign a version of CGYRO gives a linear mode's fluxes.
  double total =
      found.ion_temperature + found.electron_temperature + found.density + found.fast_ions;
  total += std::copysign(flow, total);
  for (double* part :
       {&found.ion_temperature, &found.electron_temperature, &found.density, &found.fast_ions}) {
    *part /= total;
  }
  return found;
}

// Where the files lack E∥, a KBM is told by its frequency, which is at least half of ω*p.
bool is_like_mhd(const ModeAnswer& mode, const ModeCharacter& character, const Fingerprint& print,
                 bool is_electromagnetic) {
  if (character.parallel_field) return *character.parallel_field < most_parallel_field_of_kbm;
  return is_electromagnetic && character.direction == "ion" && print.alpha > 0.1 &&
         std::abs(mode.frequency) > print.ion_diamagnetic_frequency / 2;
}

}  // namespace

std::string likely_name(const ModeAnswer& mode, const ModeCharacter& character,
                        const SetupRecord& record) {
  const bool is_mixed = !mode.converged && mode.drift.value_or(1) > most_drift_for_a_name;
  if (mode.growth_rate <= 0 || is_mixed || character.weights.empty()) return "";
  Fingerprint print;
  try {
    print = fingerprint_of(mode.ky, character.weights, record);
  } catch (const std::out_of_range&) {
    return "";  // out.cgyro.equilibrium has NaN for a value
  }
  const bool goes_with_ions = character.direction == "ion";
  const bool is_electron_heat_mode = !goes_with_ions && print.electron_temperature > 0.5;
  const bool is_magnetic = character.electromagnetic_share > 0.5;

  if (is_electron_heat_mode && is_magnetic && character.parity != "ballooning") return "MTM";
  if (is_like_mhd(mode, character, print, record.shape.n_field > 1)) {
    return goes_with_ions && character.parity != "tearing" && print.fast_ions < 0.5 ? "KBM" : "";
  }
  if (is_magnetic) return "";
  if (print.ion_temperature + print.electron_temperature + print.density < 0.5) return "";
  // Steep electron temperatures feed an ITG too, and density turns a TEM to the ions' direction.
  const bool needs_ions = print.ion_temperature > std::max(print.density, least_ion_drive_of_itg);
  if (needs_ions && (goes_with_ions || !print.has_electrons)) return "ITG";
  if (is_electron_heat_mode && print.ion_wavenumber > least_ion_wavenumber_of_etg) return "ETG";
  return print.has_electrons && print.electron_temperature + print.density > 0.5 ? "TEM" : "";
}

}  // namespace larmor
