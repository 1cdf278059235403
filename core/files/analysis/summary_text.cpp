#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "files/analysis/eigenvalues.hpp"
#include "files/analysis/transport.hpp"
#include "solvers/evolution/step_trial.hpp"

namespace larmor {
namespace {

bool is_too_weak(const ModeAnswer& mode) { return mode.growth_rate == 0 && mode.frequency == 0; }

std::string mode_line(const ModeAnswer& mode, bool is_single) {
  const std::string name = is_single ? "" : fmt::format("ky = {:<6.4g} ", mode.ky);
  if (is_too_weak(mode)) return name + "no eigenvalue: the mode is too weak to measure";
  std::string state = mode.converged ? "converged" : "not converged";
  if (mode.step_error > most_step_error) {
    state += ": the time step is too long";
  } else if (!mode.converged && mode.drift) {
    state += fmt::format(": it moved by {:.3g}% in the last tenth of the run", 100 * *mode.drift);
  }
  if (mode.window_start) {
    state += fmt::format("; gamma is the amplitude's growth from t = {:g}", *mode.window_start);
  }
  return fmt::format("{}omega = {:.5f}  gamma = {:.5f}  cs/a, {}", name, mode.frequency,
                     mode.growth_rate, state);
}

void add_sensitivity_lines(const ModeSearchRecord& search, std::vector<std::string>& lines) {
  if (search.sensitivities.empty()) return;
  for (std::size_t mode = 0; mode < search.modes.size(); ++mode) {
    lines.push_back(fmt::format("{:<20} {:>12} {:>12}", fmt::format("mode {}, by key", mode + 1),
                                "d(omega)", "d(gamma)"));
    for (const auto& [key, growth_rates, frequencies] : search.sensitivities) {
      lines.push_back(
          fmt::format("  {:<18} {:>12.5g} {:>12.5g}", key, frequencies[mode], growth_rates[mode]));
    }
  }
}

std::vector<std::string> search_lines(const ModeSearchRecord& search) {
  std::vector<std::string> lines;
  lines.reserve(search.modes.size() + 1);
  for (const auto& [growth_rate, frequency, residual] : search.modes) {
    lines.push_back(fmt::format("omega = {:.5f}  gamma = {:.5f}  cs/a, residual {:.0e}", frequency,
                                growth_rate, residual));
  }
  lines.push_back(fmt::format("{} mode with |omega| below {:.3g} grows faster than {:.2g} cs/a",
                              lines.empty() ? "stable: no" : "no other", search.highest_frequency,
                              search.growth_floor));
  add_sensitivity_lines(search, lines);
  return lines;
}

std::string flux_cell(const TimeAverage& average, const FluxAnswer& fluxes) {
  return fluxes.is_estimated()
             ? fmt::format("{:.4g} +- {:.2g}", average.mean, average.standard_error)
             : fmt::format("{:.4g}", average.mean);
}

std::vector<std::string> flux_lines(const FluxAnswer& fluxes,
                                    const std::vector<SpeciesName>& species) {
  const auto cell = [&](const TimeAverage& average) { return flux_cell(average, fluxes); };
  std::vector<std::string> lines;
  lines.push_back(fmt::format("{}mean {}fluxes from t = {:g} to {:g}, in gyroBohm units:",
                              fluxes.is_estimated() ? "" : "provisional ",
                              fluxes.is_central ? "central " : "", fluxes.start_time,
                              fluxes.end_time));
  const int width = fluxes.is_estimated() ? 21 : 12;
  lines.emplace_back("  species");
  for (std::size_t kind = 0; kind < fluxes.species[0].size(); ++kind) {
    lines.back() += fmt::format(" {:>{}}", flux_kind_names[kind].name, width);
  }
  for (std::size_t s = 0; s < species.size(); ++s) {
    lines.push_back(fmt::format("  {:7}", species[s].label));
    for (const TimeAverage& average : fluxes.species[s]) {
      lines.back() += fmt::format(" {:>{}}", cell(average), width);
    }
  }
  const TimeAverage& total = fluxes.total_energy.average;
  lines.push_back(fluxes.is_estimated()
                      ? fmt::format("total energy flux = {} Q_GB, 95% interval {:.4g} to {:.4g}",
                                    cell(total), total.low, total.high)
                      : "no estimate: " + why_not_estimated(fluxes));
  return lines;
}

std::string transport_line(const Transport& transport, const FluxAnswer& fluxes,
                           const Dimensions& dimensions) {
  const Conversion conversion = flux_conversion(dimensions, transport.kind);
  const std::optional<TimeAverage>& turbulence = transport.turbulence;
  std::string name = transport.name;
  std::ranges::replace(name, '_', ' ');
  return fmt::format(
      "  {:23} {:>22}  {}", fmt::format("{} ({})", name, conversion.unit),
      turbulence ? flux_cell(converted(*turbulence, conversion), fluxes) : "-",
      transport.experiment
          ? fmt::format("{:>10.4g}  = {:.4g} {}", *transport.experiment * conversion.factor,
                        *transport.experiment, flux_kind_names[transport.kind].unit)
          : fmt::format("{:>10}", "-"));
}

void add_physical_lines(const RunSummary& summary, std::vector<std::string>& lines) {
  if (!summary.physics.dimensions) return;
  const Dimensions& dimensions = *summary.physics.dimensions;
  const double radius = summary.physics.value("RMIN").value_or(0);
  if (summary.fluxes) {
    lines.push_back(fmt::format("{:37} turbulence  experiment",
                                fmt::format("through the surface at r/a = {:.4g}:", radius)));
    for (const Transport& transport : summary.transport) {
      lines.push_back(transport_line(transport, *summary.fluxes, dimensions));
    }
  }
  if (std::ranges::all_of(summary.eigenvalues, is_too_weak)) return;
  lines.push_back(
      fmt::format("at r/a = {:.4g}, in the frame that rotates with the plasma:", radius));
  const bool has_many_ky = !summary.mode_search && summary.eigenvalues.size() > 1;
  for (const ModeAnswer& mode : summary.eigenvalues) {
    if (is_too_weak(mode)) continue;
    lines.push_back(fmt::format("  {}frequency {:.4g} kHz, growth rate {:.4g} 1/s",
                                has_many_ky ? fmt::format("ky = {:<6.4g} ", mode.ky) : "",
                                mode.frequency * frequency_conversion(dimensions).factor,
                                mode.growth_rate * growth_rate_conversion(dimensions).factor));
  }
}

std::string character_line(const std::string& label, const ModeCharacter& character,
                           const std::vector<SpeciesName>& species) {
  const std::optional<double>& share = character.electromagnetic_share;
  std::string line = fmt::format(
      "{:<6} {:<7} {:<10} {:<18} {:<9}", label, character.name.empty() ? "-" : character.name,
      character.direction,
      character.symmetry ? fmt::format("{} ({:.2f})", character.parity, *character.symmetry) : "-",
      share ? fmt::format("{:.0f}%", 100 * *share) : "-");
  for (std::size_t s = 0; s < character.weights.size(); ++s) {
    line += fmt::format("{} {} {:.3g}", s > 0 ? "," : "", species[s].label,
                        character.weights[s].energy);
  }
  return character.weights.empty() ? line + " -" : line;
}

}  // namespace

std::vector<std::string> character_lines(const RunSummary& summary) {
  const bool has_many_ky = !summary.mode_search && summary.eigenvalues.size() > 1;
  std::vector<std::string> lines = {
      fmt::format("{:<6} likely  direction  parity             EM share  energy weights",
                  has_many_ky ? "ky" : "mode")};
  int number = 0;
  for (const ModeAnswer& mode : summary.eigenvalues) {
    const std::string label =
        has_many_ky ? fmt::format("{:.4g}", mode.ky) : std::to_string(++number);
    if (mode.character) lines.push_back(character_line(label, *mode.character, summary.species));
  }
  if (lines.size() == 1) lines.clear();
  return lines;
}

std::string why_not_estimated(const FluxAnswer& fluxes) {
  using enum SteadyState::Verdict;
  switch (fluxes.total_energy.verdict) {
    case few_rows:
      return "the run is too short, with too few rows; go on, or lower PRINT_STEP";
    case constant:
      return "the energy flux does not vary, so there is no turbulence";
    case growing:
      return "the run is too short, as the energy flux is still growing";
    case decaying:
      return "the energy flux is dying away, so the plasma may be stable, or between bursts";
    case unsettled:
      return "the run is too short to show where its transient ends";
    case alternating:
      return "the energy flux keeps changing its sign, so the plasma may be stable";
    case drifting:
      return "the energy flux is still rising or falling, so it has no steady mean yet";
    case brief:
      return fmt::format(
          "the run is too short, with {:.1f} correlation times after the transient and {:g} needed",
          std::floor(10 * fluxes.total_energy.average.correlation_times) / 10,
          fewest_correlation_times);
    case steady:
      break;
  }
  return "";
}

std::vector<std::string> answer_lines(const RunSummary& summary) {
  std::vector<std::string> lines;
  if (summary.mode_search) {
    lines = search_lines(*summary.mode_search);
    add_physical_lines(summary, lines);
    return lines;
  }
  if (const auto& origin = summary.origin) {
    lines = {
        fmt::format("after a start from {} at its t = {:g}:", origin->directory, origin->time)};
  }
  for (const StretchAnswer& stretch : summary.stretches) {
    const bool is_used = !summary.fluxes || stretch.start_time < summary.fluxes->end_time;
    if (stretch.changes.empty() || !is_used) continue;
    lines = {fmt::format("after the change at t = {:g} ({}):", stretch.start_time,
                         describe(stretch.changes))};
  }
  if (summary.fluxes) {
    std::ranges::copy(flux_lines(*summary.fluxes, summary.species), std::back_inserter(lines));
  } else if (summary.eigenvalues.empty()) {
    lines.push_back("no answer: " + summary.why_no_answer);
  }
  for (const ModeAnswer& mode : summary.eigenvalues) {
    lines.push_back(mode_line(mode, summary.eigenvalues.size() == 1));
  }
  add_physical_lines(summary, lines);
  return lines;
}

}  // namespace larmor
