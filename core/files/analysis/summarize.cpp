#include "files/analysis/summarize.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "files/analysis/character.hpp"
#include "files/analysis/eigenvalues.hpp"
#include "files/analysis/resolution.hpp"
#include "files/analysis/transport.hpp"
#include "files/input/input_text.hpp"
#include "files/layout/names.hpp"
#include "problem/input/deck.hpp"

namespace larmor {
namespace {

namespace fs = std::filesystem;

// The rows that an answer may come from.
struct Selection {
  std::size_t first = 0;
  std::size_t end = 0;
  Physics physics;
  bool clips_window = false;
};

void list_stretches(const std::vector<Stretch>& stretches, RunSummary& summary) {
  const auto first_row = [&](std::size_t i) {
    return i < stretches.size() ? std::min<std::size_t>(stretches[i].first_row, summary.rows)
                                : summary.rows;
  };
  for (std::size_t i = 0; i < stretches.size(); ++i) {
    const Stretch& stretch = stretches[i];
    summary.stretches.push_back(
        {first_row(i), first_row(i + 1) - first_row(i), stretch.start_time,
         changes_between(stretches[i == 0 ? 0 : i - 1].physics, stretch.physics),
         stretch.step_division});
  }
}

// The last stretch, or the last that a window touches. Only a window may reach back into CGYRO's
// rows of unknown parameters, and only if no change is known.
Selection select_rows(const std::vector<Stretch>& stretches, const RunSummary& summary,
                      const std::vector<double>& time, const std::optional<TimeWindow>& window) {
  const std::vector<StretchAnswer>& listed = summary.stretches;
  const auto is_touched = [&](std::size_t i) {
    const std::size_t first = std::min(listed[i].first_row, time.size());
    const std::span rows =
        std::span(time).subspan(first, std::min(listed[i].rows, time.size() - first));
    return window && std::ranges::any_of(rows, [&](double t) { return window->contains(t); });
  };
  std::size_t last = listed.size() - 1;
  for (std::size_t i = 0; i < listed.size(); ++i) {
    if (is_touched(i)) last = i;
  }
  std::size_t first = last;
  while (first > 0 && listed[first].changes.empty() && is_touched(first - 1)) --first;
  Selection selection{listed[first].first_row, listed[last].first_row + listed[last].rows,
                      stretches[last].physics};
  for (std::size_t i = 0; i < last; ++i) {
    if (i >= first && !stretches[i].physics.has_all_parameters) {
      selection.physics = stretches[i].physics;
      selection.physics.dimensions = stretches[last].physics.dimensions;
    }
    if (i < first && is_touched(i)) selection.clips_window = true;
  }
  return selection;
}

// Empty if no row is in the window.
std::optional<FluxAnswer> average_fluxes(const History& history, std::size_t n_species,
                                         const std::optional<TimeWindow>& window, Onset onset) {
  const auto [start, end] = window.value_or(TimeWindow{});
  const std::vector<double>& time = history.time;
  const std::size_t rows = std::ranges::upper_bound(time, end) - time.begin();
  std::size_t first = std::ranges::lower_bound(time, start) - time.begin();
  if (first >= rows) return std::nullopt;

  const std::vector<double> energy = history.total_energy(n_species);
  const Series total = Series{time, energy}.first(rows);
  FluxAnswer answer;
  answer.total_energy = window ? steady_state_from(total, first) : find_steady_state(total, onset);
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

// The set-up files are those of the last start, which need not be the one that made these rows.
void follow(const Physics& physics, RunSetup& setup) {
  setup.has_exb_shear = physics.is_set("GAMMA_E");
  const std::size_t lowest = setup.ky.size() == 1 ? 0 : 1;
  const double ratio = std::abs(physics.value("KY").value_or(0)) / setup.ky[lowest];
  if (!std::isnormal(ratio) || std::abs(ratio - 1) < 1e-5) return;
  for (double& ky : setup.ky) ky *= ratio;
}

// Works out one summary.
class Summarizer {
 public:
  Summarizer(const SummaryRequest& request, RunSummary& summary)
      : request_(request),
        summary_(summary),
        run_(read_provenance(request.directory, request.ending)) {}

  void summarize();

 private:
  void select(const std::vector<double>& time);
  void summarize_events();
  void summarize_files();
  void add_answer(const History& all, const RunSetup& setup);

  // For reading the files, where the deck is the best guess at what is not known.
  std::optional<double> likely(const std::string& key) const {
    const std::optional<double> known = selection_.physics.value(key);
    return known ? known : deck_.value(key);
  }

  const SummaryRequest& request_;
  RunSummary& summary_;
  Provenance run_;
  Physics deck_;
  Selection selection_;
};

void Summarizer::summarize() {
  const RunLog& log = run_.log;
  summary_.solver = log.solver;
  summary_.solver_version = log.solver_version;
  if (log.solver == "larmor" && log.solver_version.empty())
    summary_.solver_version = LARMOR_VERSION;
  summary_.ending = log.ending;
  summary_.origin = run_.record.origin;
  summary_.why_no_answer = "there is no row of output";
  for (const auto& [key, setting] : run_.record.kept) summary_.kept_settings[key] = setting.value;
  try {
    deck_.parameters = resolved_values(
        parse_deck(read_deck_text(request_.directory), request_.overrides).parameters);
  } catch (const InputError&) {
    deck_.parameters.clear();
  }

  if (run_.record.stretches.empty()) {
    summary_.physics = deck_;
    summary_.nonlinear = deck_.is_nonlinear();
    return;
  }
  try {
    const Physics& last = run_.record.stretches.back().physics;
    if (log.solver == "larmor" && last.is_set("SILENT_FLAG")) {
      summarize_events();
    } else {
      summarize_files();
    }
  } catch (const AbsentOutput& absence) {
    summary_.warnings.push_back({"damaged_output", absence.what(), {}});
    summary_.why_no_answer = absence.what();
  } catch (const DamagedOutput& damage) {
    summary_.warnings.push_back({"damaged_output", damage.what(), {}});
    summary_.why_no_answer = "the output is damaged";
  }
}

void Summarizer::select(const std::vector<double>& time) {
  summary_.rows = time.size();
  summary_.stretches.clear();
  list_stretches(run_.record.stretches, summary_);
  selection_ = select_rows(run_.record.stretches, summary_, time, request_.window);
  summary_.physics = selection_.physics;
}

void Summarizer::summarize_events() {
  const Physics& last = run_.record.stretches.back().physics;
  const auto value = [&](const std::string& key) { return last.value(key).value_or(0); };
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
  const History history = read_logged_history(request_.directory, setup.species.size());
  for (Stretch& stretch : run_.record.stretches) {
    stretch.first_row =
        std::ranges::upper_bound(history.time, stretch.start_time) - history.time.begin();
  }
  select(history.time);
  summary_.nonlinear = selection_.physics.is_nonlinear();
  add_answer(history, setup);
}

void Summarizer::summarize_files() {
  const fs::path& directory = request_.directory;
  select(run_.times);
  summary_.rows = 0;
  summary_.nonlinear = selection_.physics.has_all_parameters
                           ? selection_.physics.is_nonlinear()
                           : run_.log.nonlinear.value_or(deck_.is_nonlinear());
  if (run_.rows == 0 && bytes_in(directory / equilibrium_file) == 0) return;
  const SetupRecord record = read_setup_record(directory);
  RunSetup setup = setup_of(record);
  if (run_.rows > 0) require_output(directory, times_file);
  if (setup.ky.size() == 1 || (!run_.log.nonlinear && !likely("NONLINEAR_FLAG"))) {
    summary_.nonlinear = setup.ky.size() > 1;
  }
  if (selection_.physics.has_all_parameters) follow(selection_.physics, setup);

  const std::optional<double> exchange = likely("EXCH_FLAG");
  setup.has_exchange = run_.log.solver == "larmor" && selection_.physics.value("EXCH_FLAG")
                           ? exchange != 0
                           : likely_exchange(directory, setup, run_.times.size(), exchange);
  if (summary_.nonlinear) {
    FluxFile file(directory, setup, run_.times.size());
    add_answer(read_flux_history(run_.times, file, setup), setup);
    if (summary_.fluxes && summary_.fluxes->total_energy.is_saturated()) {
      std::ranges::copy(turbulence_doubts(directory, setup, file, *summary_.fluxes),
                        std::back_inserter(summary_.warnings));
    }
  } else {
    add_answer(read_frequency_history(run_.times, directory, setup), setup);
    add_characters(directory, record, setup, likely("NONLINEAR_FLAG").value_or(0) == 0, summary_);
    if (setup.ky.size() == 1 && !summary_.eigenvalues.empty() &&
        summary_.eigenvalues[0].converged) {
      std::ranges::copy(eigenfunction_doubts(directory, setup, summary_.rows),
                        std::back_inserter(summary_.warnings));
    }
  }
  // One row may be on its way, or have been cut by a kill.
  if (std::cmp_less(summary_.rows + 1, run_.rows) || (summary_.rows == 0 && run_.rows > 0)) {
    throw DamagedOutput(
        fmt::format("only the first {} of the {} rows are whole, finite and in order",
                    summary_.rows, run_.rows));
  }
}

void Summarizer::add_answer(const History& all, const RunSetup& setup) {
  summary_.species = setup.species;
  select(all.time);
  const bool has_failed = run_.log.ending.outcome == name_of(ExitStatus::numerical_failure);
  const History history = all.part(selection_.first, selection_.end);
  if (!all.time.empty()) summary_.simulated_time = all.time.back();
  if (has_failed && selection_.end == all.time.size()) {
    summary_.why_no_answer = run_.log.solver == "cgyro"
                                 ? "CGYRO ended with an error: " + run_.log.ending.message
                                 : "the run failed numerically";
  } else if (selection_.physics.is_set("EIGEN_MODES")) {
    summary_.why_no_answer = "the search for modes has not ended";
    if (run_.record.mode_search) add_found_modes(*run_.record.mode_search, setup.ky[0], summary_);
  } else if (history.time.empty()) {
    if (!all.time.empty()) summary_.why_no_answer = "there is no row of output since the change";
  } else if (summary_.nonlinear) {
    const Onset onset = run_.record.origin && selection_.first == 0 ? Onset::carried : Onset::own;
    summary_.fluxes = average_fluxes(history, setup.species.size(), request_.window, onset);
    summary_.why_no_answer = "no row lies in the window";
    if (summary_.fluxes) summary_.fluxes->total_energy.first_row += selection_.first;
  } else if (setup.is_zonal_test) {
    summary_.why_no_answer = "a zonal-flow test has no eigenvalue";
  } else if (setup.ky.size() != history.frequencies.size()) {
    summary_.why_no_answer = "SILENT_FLAG=1 keeps no frequencies of several modes";
  } else if (selection_.end != all.time.size()) {
    summary_.why_no_answer = "the window lies in a linear stretch, which has no mean flux";
  } else {
    add_eigenvalues({request_.directory, run_, setup, history, selection_.first},
                    likely("FREQ_TOL").value_or(default_parameters().time.frequency_tolerance),
                    summary_);
  }
  summary_.transport = transport_of(summary_, history);
  if (!has_failed && selection_.end == all.time.size() && run_.record.spectra) {
    add_spectra(*run_.record.spectra,
                summary_.fluxes && summary_.fluxes->total_energy.is_saturated(), summary_);
  }
  if (summary_.fluxes && selection_.clips_window) {
    summary_.warnings.push_back(
        {"window",
         fmt::format("the physics changed within the window, so the means begin at t = {:g}",
                     summary_.fluxes->start_time),
         {}});
  }
}

}  // namespace

RunSummary summarize(const SummaryRequest& request) {
  RunSummary summary;
  Summarizer(request, summary).summarize();
  return summary;
}

std::optional<EnergyFluxRows> read_energy_flux(const fs::path& directory, std::size_t first_row,
                                               std::size_t end_row, bool has_exchange) {
  try {
    std::vector<double> time = read_times(directory);
    RunSetup setup = read_run_setup(directory);
    setup.has_exchange = has_exchange;
    FluxFile file(directory, setup, time.size());
    const History all = read_flux_history(std::move(time), file, setup);
    if (all.time.size() < end_row) return std::nullopt;
    const History history = all.part(first_row, end_row);
    return EnergyFluxRows{history.time, history.total_energy(setup.species.size())};
  } catch (const DamagedOutput&) {
    return std::nullopt;
  }
}

}  // namespace larmor
