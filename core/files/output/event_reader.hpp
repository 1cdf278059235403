#pragma once

#include <array>
#include <complex>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "files/output/outcome.hpp"

namespace larmor {

struct LoggedStart {
  std::string solver_version;
  bool nonlinear;
  double time_step;
  double start_time;
  double end_time;
};

struct LoggedEigenvalue {
  double time;
  std::complex<double> value;  // ω + iγ
  double spread;
};

struct LoggedReport {
  double time;
  std::vector<std::array<double, 3>> fluxes;  // [species][particle, energy, momentum]
  std::optional<LoggedEigenvalue> eigenvalue;
};

// A long run has many events, so only the kinds that have a listener are parsed.
struct EventListeners {
  std::function<void()> attempt_begins;
  std::function<void(const LoggedStart&)> started;
  std::function<void(const std::map<std::string, double>&)> resolved;
  std::function<void(const LoggedReport&)> report;
  std::function<void(const Ending&)> finished;
};

// Reads what EventLog wrote, and returns the last report. It skips a line that is torn or not as
// events.proto has it.
std::optional<LoggedReport> read_events(const std::filesystem::path& directory,
                                        const EventListeners& listeners);

}  // namespace larmor
