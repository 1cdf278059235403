#include "analysis/run_log.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/run_summary.hpp"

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

struct LarmorLog {
  RunLog log;
  bool last_attempt_stepped = false;
};

LarmorLog read_events(const fs::path& directory, const std::optional<Ending>& ending) {
  LarmorLog result;
  RunLog& log = result.log;
  bool is_stepping = false;
  const auto finish = [&](const Ending& how) {
    log.solver = "larmor";
    log.ending = how;
    if (is_stepping) log.stepping_outcome = how.outcome;
    result.last_attempt_stepped = std::exchange(is_stepping, false);
  };
  std::string last_report;
  std::string attempt;
  for_each_line(directory / events_file, [&](const std::string& line) {
    // What comes before the sequence number names the attempt, and tells of one that was killed.
    const std::size_t sequence = line.find("\"sequence\":");
    if (sequence != std::string::npos && line.compare(0, sequence, attempt) != 0) {
      attempt = line.substr(0, sequence);
      is_stepping = false;
      finish({});
    }
    if (is_of_kind(line, "report")) last_report = line;
    use_event(line, "started", [&](const json& started) {
      log.solver_version = started.at("solverVersion").get<std::string>();
      log.nonlinear = started.at("nonlinear").get<bool>();
      log.parameters.clear();
      log.stepping_outcome.clear();
      is_stepping = result.last_attempt_stepped = true;
    });
    use_event(line, "resolved",
              [&](const json& resolved) { resolved.at("parameters").get_to(log.parameters); });
    use_event(line, "finished", [&](const json& finished) {
      finish(
          {finished.at("outcome").get<std::string>(), finished.at("message").get<std::string>()});
    });
    return true;
  });
  if (ending) finish(*ending);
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
  log.stepping_outcome = log.ending.outcome;
  return log;
}

}  // namespace

RunLog read_run_log(const fs::path& directory, const std::optional<Ending>& ending) {
  const auto [log, stepped] = read_events(directory, ending);
  const bool has_ever_stepped = log.nonlinear.has_value();
  const bool has_info = bytes_in(directory / info_file) > 0;
  if (!has_info && (has_ever_stepped || bytes_in(directory / "out.cgyro.grids") == 0)) return log;
  RunLog info = read_info(directory);
  if (info.solver == "larmor" && has_ever_stepped) return log;

  // Larmor leaves that file alone if it is silent, or fails before stepping.
  const auto silent = log.parameters.find("SILENT_FLAG");
  const bool replaced_info = stepped && (silent == log.parameters.end() || silent->second == 0);
  if (log.solver.empty() || replaced_info) return info;
  if (!ending && has_info &&
      fs::last_write_time(directory / info_file) > fs::last_write_time(directory / events_file)) {
    return info;
  }
  if (stepped) return log;
  info.solver = log.solver;
  info.solver_version.clear();
  info.ending = log.ending;
  return info;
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
