#include "files/analysis/run_log.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "files/analysis/run_summary.hpp"

namespace larmor {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr const char* events_file = "events.jsonl";
constexpr const char* info_file = "out.cgyro.info";

// A long run has many lines, so one is parsed only if its text shows that it is needed.
bool is_of_kind(const std::string& line, const std::string& kind) {
  return line.ends_with("}}") && line.find("Z\",\"" + kind + "\":{") != std::string::npos;
}

// Skips a line that is torn or not as events.proto has it.
void use_event(const std::string& line, const std::string& kind,
               const std::function<void(const json&)>& use) {
  if (!is_of_kind(line, kind)) return;
  try {
    use(json::parse(line).at(kind));
  } catch (const json::exception&) {
    return;
  }
}

RunLog::Eigenvalue eigenvalue_of(const json& report) {
  const json& eigenvalue = report.at("eigenvalue");
  return {report.at("simulatedTime").get<double>(),
          {eigenvalue.at("frequency").get<double>(), eigenvalue.at("growthRate").get<double>()},
          eigenvalue.at("spread").get<double>()};
}

bool is_failure(const Ending& ending) {
  return ending.outcome == name_of(ExitStatus::bad_input) ||
         ending.outcome == name_of(ExitStatus::no_resources) ||
         ending.outcome == name_of(ExitStatus::numerical_failure);
}

struct LarmorLog {
  RunLog log;          // of the attempts that began to step
  Ending idle_ending;  // of the last attempt, if it did not
  bool has_reports = false;
};

LarmorLog read_events(const fs::path& directory, const std::optional<Ending>& ending) {
  LarmorLog result;
  RunLog& log = result.log;
  bool is_stepping = false;
  const auto finish = [&](const Ending& how) {
    // One that was killed just after its last checkpoint is finished by the next.
    const bool completes = log.ending.outcome.empty() && !is_failure(how);
    (is_stepping || completes ? log.ending : result.idle_ending) = how;
  };
  std::string last_report;
  std::string attempt;
  for_each_line(directory / events_file, [&](const std::string& line) {
    // What comes before the sequence number names the attempt.
    const std::size_t sequence = line.find("\"sequence\":");
    if (sequence != std::string::npos && line.compare(0, sequence, attempt) != 0) {
      attempt = line.substr(0, sequence);
      is_stepping = false;
      result.idle_ending = {};
    }
    if (is_of_kind(line, "report")) last_report = line;
    use_event(line, "started", [&](const json& started) {
      const double start_time = started.at("startTime");
      // Larmor 0.1 logged a start, and its deck, even when it had no step to take.
      if (start_time > 0 && started.at("endTime") <= start_time) return;
      log.solver = "larmor";
      log.solver_version = started.at("solverVersion").get<std::string>();
      log.nonlinear = started.at("nonlinear").get<bool>();
      log.ending = {};
      log.attempts.push_back({start_time, {}});
      is_stepping = true;
    });
    use_event(line, "resolved", [&](const json& resolved) {
      if (is_stepping) resolved.at("parameters").get_to(log.attempts.back().parameters);
    });
    use_event(line, "finished", [&](const json& finished) {
      finish(
          {finished.at("outcome").get<std::string>(), finished.at("message").get<std::string>()});
      is_stepping = false;
    });
    return true;
  });
  if (ending) finish(*ending);
  result.has_reports = !last_report.empty();
  use_event(last_report, "report",
            [&](const json& report) { log.last_eigenvalue = eigenvalue_of(report); });
  return result;
}

// CGYRO's has a line for each start: "date [version][platform][time]".
std::string cgyro_version(const fs::path& directory) {
  std::string version;
  for_each_line(directory / "out.cgyro.version", [&](const std::string& line) {
    const std::size_t start = line.find('[');
    const std::size_t end = line.find("][", start);
    if (end != std::string::npos) version = line.substr(start + 1, end - start - 1);
    return true;
  });
  return version;
}

// Either code replaces this file when it starts.
RunLog read_info(const fs::path& directory) {
  RunLog log;
  log.solver = "cgyro";
  log.solver_version = cgyro_version(directory);
  for_each_line(directory / info_file, [&](const std::string& line) {
    const auto says = [&](const char* words) { return line.find(words) != std::string::npos; };
    const auto end_with = [&](const char* outcome) {
      log.ending = {says("nderflow") ? name_of(Outcome::stable) : outcome,
                    line.substr(line.find(") ") + 2)};
    };
    if (line.starts_with("INFO: (LARMOR) Written by")) {
      log.solver = "larmor";
      log.solver_version = line.substr(line.rfind(' ') + 1);
    } else if (line.starts_with("INFO: (LARMOR) Stopped")) {
      end_with(name_of(Outcome::stopped));
    } else if (line.starts_with("EXIT: (CGYRO) ")) {
      end_with(name_of(says("converged") ? Outcome::converged : Outcome::completed));
      log.nonlinear = !says("Linear");
    } else if (line.starts_with("ERROR: (CGYRO) ")) {
      const bool has_rows = bytes_in(directory / "out.cgyro.time") > 0;
      end_with(name_of(has_rows ? ExitStatus::numerical_failure : ExitStatus::bad_input));
    }
    return true;
  });
  return log;
}

// Larmor leaves out.cgyro.info alone when it is silent.
bool has_run_silently_since_info(const RunLog& log, const fs::path& directory) {
  if (log.attempts.empty()) return false;
  const auto& parameters = log.attempts.back().parameters;
  const auto silent = parameters.find("SILENT_FLAG");
  return silent != parameters.end() && silent->second != 0 &&
         fs::last_write_time(directory / info_file) <= fs::last_write_time(directory / events_file);
}

}  // namespace

RunLog read_run_log(const fs::path& directory, const std::optional<Ending>& ending) {
  const LarmorLog events = read_events(directory, ending);
  RunLog log = events.log;
  const bool has_stepped = !log.attempts.empty();
  if (bytes_in(directory / info_file) > 0) {
    RunLog info = read_info(directory);
    info.attempts = log.attempts;
    if (!has_stepped || (info.solver == "cgyro" && !has_run_silently_since_info(log, directory))) {
      log = info;
    }
  } else if (!has_stepped && bytes_in(directory / "out.cgyro.grids") > 0) {
    log = read_info(directory);
  }
  const bool has_rows = events.has_reports || bytes_in(directory / "out.cgyro.time") > 0;
  if (!has_rows && !events.idle_ending.outcome.empty()) {
    log.solver = "larmor";
    log.solver_version.clear();
    log.ending = events.idle_ending;
  }
  return log;
}

History read_logged_history(const fs::path& directory, std::size_t n_species) {
  constexpr std::size_t kinds = 3;
  History history;
  history.fluxes.resize(kinds * n_species);
  history.frequencies.resize(1);
  const auto supersede = [&](const json& started) {
    const double start =
        started.at("startTime").get<double>() + started.at("timeStep").get<double>() / 2;
    const auto rows = std::ranges::upper_bound(history.time, start) - history.time.begin();
    history.time.resize(rows);
    history.frequencies[0].resize(rows);
    for (std::vector<double>& series : history.fluxes) series.resize(rows);
  };
  const auto add = [&](const json& report) {
    const double time = report.at("simulatedTime").get<double>();
    if (!history.time.empty() && time < history.time.back()) return;
    std::vector<double> row(history.fluxes.size());
    for (std::size_t i = 0; i < row.size(); ++i) {
      report.at("fluxes").at(i % n_species).at(flux_kind_names[i / n_species].name).get_to(row[i]);
    }
    history.frequencies[0].push_back(report.contains("eigenvalue") ? eigenvalue_of(report).value
                                                                   : 0);
    history.time.push_back(time);
    for (std::size_t i = 0; i < row.size(); ++i) history.fluxes[i].push_back(row[i]);
  };
  for_each_line(directory / events_file, [&](const std::string& line) {
    use_event(line, "started", supersede);
    use_event(line, "report", add);
    return true;
  });
  return history;
}

}  // namespace larmor
