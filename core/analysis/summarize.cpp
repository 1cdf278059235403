#include "analysis/summarize.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/resolution.hpp"
#include "analysis/run_log.hpp"
#include "input/deck.hpp"
#include "input/parameter_table.hpp"

namespace larmor {
namespace {

namespace fs = std::filesystem;

std::optional<double> parameter(const RunSummary& summary, const std::string& key) {
  const auto found = summary.parameters.find(key);
  return found == summary.parameters.end() ? std::nullopt : std::optional(found->second);
}

// Empty if no row is in the window.
std::optional<FluxAnswer> average_fluxes(const History& history, std::size_t n_species,
                                         const std::optional<TimeWindow>& window) {
  const auto [start, end] = window.value_or(TimeWindow{});
  const std::vector<double>& time = history.time;
  const std::size_t rows = std::ranges::upper_bound(time, end) - time.begin();
  std::size_t first = std::ranges::lower_bound(time, start) - time.begin();
  if (first >= rows) return std::nullopt;

  const std::vector<double> energy = history.total_energy(n_species);
  const Series total = Series{time, energy}.first(rows);
  FluxAnswer answer;
  answer.total_energy = window ? steady_state_from(total, first) : find_steady_state(total);
  first = answer.total_energy.first_row;
  answer.is_central = history.is_central;
  answer.start_time = time[first];
  answer.end_time = time[rows - 1];
  answer.rows = rows - first;
  answer.species.resize(n_species);
  for (std::size_t i = 0; i < history.fluxes.size(); ++i) {
    const Series series{time, history.fluxes[i]};
    answer.species[i % n_species].push_back(time_average(series.first(rows).from(first)));
  }
  return answer;
}

std::optional<double> drift_of(const std::vector<std::complex<double>>& values) {
  if (values.size() < 2 || values.back() == 0.0) return std::nullopt;
  double most = 0;
  const std::size_t first = values.size() - 1 - std::max<std::size_t>(values.size() / 10, 1);
  for (std::size_t row = first; row < values.size(); ++row) {
    most = std::max(most, std::abs(values[row] - values.back()));
  }
  return most / std::abs(values.back());
}

void add_eigenvalues(const History& history, const RunSetup& setup, const RunLog& log,
                     RunSummary& summary) {
  const double tolerance =
      parameter(summary, "FREQ_TOL").value_or(default_parameters().time.frequency_tolerance);
  const bool is_single = setup.ky.size() == 1;
  for (std::size_t n = is_single ? 0 : 1; n < setup.ky.size(); ++n) {
    std::complex<double> value = history.frequencies[n].back();
    const std::optional<double> drift = drift_of(history.frequencies[n]);
    bool converged = is_single ? log.stepping_outcome == name_of(Outcome::converged)
                               : drift && *drift < tolerance;
    // The log has the digits that out.cgyro.freq lacks.
    const auto& logged = log.last_eigenvalue;
    if (logged && std::abs(logged->time - history.time.back()) <= 1e-4 * logged->time &&
        std::abs(logged->value - value) <= 1e-4 * std::abs(value)) {
      value = logged->value;
      converged = converged || (value != 0.0 && logged->spread < tolerance);
    }
    summary.eigenvalues.push_back({setup.ky[n], value.imag(), value.real(), converged, drift});
  }
}

void add_answer(const History& history, const RunSetup& setup, const RunLog& log,
                const SummaryRequest& request, RunSummary& summary) {
  summary.species = setup.species;
  summary.rows = history.time.size();
  if (history.time.empty()) return;
  summary.simulated_time = history.time.back();
  if (log.stepping_outcome == name_of(ExitStatus::numerical_failure)) {
    summary.why_no_answer = "the run failed numerically";
  } else if (summary.nonlinear) {
    summary.fluxes = average_fluxes(history, setup.species.size(), request.window);
    summary.why_no_answer = "no row lies in the window";
  } else if (setup.is_zonal_test) {
    summary.why_no_answer = "a zonal-flow test has no eigenvalue";
  } else if (setup.ky.size() != history.frequencies.size()) {
    summary.why_no_answer = "SILENT_FLAG=1 keeps no frequencies of several modes";
  } else {
    add_eigenvalues(history, setup, log, summary);
  }
}

void summarize_events(const SummaryRequest& request, const RunLog& log, RunSummary& summary) {
  const auto value = [&](const std::string& key) { return parameter(summary, key).value_or(0); };
  const auto count = [&](const char* key) {
    return static_cast<std::size_t>(std::clamp(value(key), 1.0, find_key(key)->range.high));
  };
  RunSetup setup;
  setup.ky.assign(count("N_TOROIDAL"), std::abs(value("KY")));
  setup.is_zonal_test = value("ZF_TEST_MODE") != 0;
  for (std::size_t s = 1; s <= count("N_SPECIES"); ++s) {
    setup.species.push_back({"", value(fmt::format("Z_{}", s)), value(fmt::format("MASS_{}", s))});
  }
  label_species(setup.species);
  add_answer(read_logged_history(request.directory, setup.species.size()), setup, log, request,
             summary);
}

bool is_saturated(const FluxAnswer& fluxes) {
  return fluxes.is_estimated() || fluxes.total_energy.verdict == SteadyState::Verdict::brief;
}

void summarize_files(const SummaryRequest& request, const RunLog& log, RunSummary& summary) {
  const fs::path& directory = request.directory;
  std::size_t lines = 0;
  for_each_line(directory / "out.cgyro.time", [&](const std::string& line) {
    lines += line.empty() ? 0 : 1;
    return true;
  });
  if (lines == 0 && bytes_in(directory / "out.cgyro.equilibrium") == 0) return;
  std::vector<double> time = read_times(directory);
  const RunSetup setup = read_run_setup(directory);
  if (!log.nonlinear && summary.parameters.empty()) summary.nonlinear = setup.ky.size() > 1;

  if (summary.nonlinear) {
    const std::optional<double> exchange = parameter(summary, "EXCH_FLAG");
    FluxFile file(directory, setup, time.size(),
                  exchange ? std::optional(*exchange != 0) : std::nullopt);
    add_answer(read_flux_history(std::move(time), file, setup), setup, log, request, summary);
    if (summary.fluxes && is_saturated(*summary.fluxes)) {
      summary.warnings = turbulence_doubts(directory, setup, file, *summary.fluxes);
    }
  } else {
    add_answer(read_frequency_history(std::move(time), directory, setup), setup, log, request,
               summary);
    if (setup.ky.size() == 1 && !summary.eigenvalues.empty() && summary.eigenvalues[0].converged) {
      summary.warnings = eigenfunction_doubts(directory, setup, summary.rows);
    }
  }
  // One row may be on its way, or have been cut by a kill.
  if (summary.rows + 1 < lines || (summary.rows == 0 && lines > 0)) {
    throw DamagedOutput(fmt::format(
        "only the first {} of the {} rows are whole, finite and in order", summary.rows, lines));
  }
}

}  // namespace

RunSummary summarize(const SummaryRequest& request) {
  const RunLog log = read_run_log(request.directory, request.ending);
  RunSummary summary;
  summary.solver = log.solver;
  summary.solver_version = log.solver_version;
  if (log.solver == "larmor" && log.solver_version.empty()) summary.solver_version = LARMOR_VERSION;
  summary.ending = log.ending;
  summary.why_no_answer = "there is no row of output";
  try {
    summary.parameters =
        log.parameters.empty()
            ? resolved_values(read_deck(request.directory, request.overrides).parameters)
            : log.parameters;
  } catch (const InputError&) {
    summary.parameters.clear();
  }
  summary.nonlinear = log.nonlinear.value_or(parameter(summary, "NONLINEAR_FLAG") == 1);

  try {
    if (!log.parameters.empty() && parameter(summary, "SILENT_FLAG") == 1) {
      summarize_events(request, log, summary);
    } else {
      summarize_files(request, log, summary);
    }
  } catch (const DamagedOutput& damage) {
    summary.warnings.push_back({"damaged_output", damage.what(), {}});
    summary.why_no_answer = "the output is damaged";
  }
  return summary;
}

bool is_flux_known(const fs::path& directory, bool has_exchange, double tolerance) {
  try {
    std::vector<double> time = read_times(directory);
    const RunSetup setup = read_run_setup(directory);
    FluxFile file(directory, setup, time.size(), has_exchange);
    const History history = read_flux_history(std::move(time), file, setup);
    return is_known_within({history.time, history.total_energy(setup.species.size())}, tolerance);
  } catch (const DamagedOutput&) {
    return false;  // the run goes on, and its summary tells of the damage
  }
}

}  // namespace larmor
