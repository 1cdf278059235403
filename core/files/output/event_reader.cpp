#include "files/output/event_reader.hpp"

#include <nlohmann/json.hpp>

#include "files/layout/names.hpp"
#include "files/layout/records.hpp"
#include "files/output/event_fields.hpp"

namespace larmor {
namespace {

using nlohmann::json;
namespace field = event_field;

// The kind follows the time, which ends in Z.
std::string_view kind_of_event(std::string_view line) {
  constexpr std::string_view end_of_time = R"(Z",")";
  const std::size_t start = line.find(end_of_time);
  if (start == std::string_view::npos || !line.ends_with("}}")) return {};
  line.remove_prefix(start + end_of_time.size());
  return line.substr(0, line.find('"'));
}

LoggedStart start_of(const json& body) {
  return {body.at(field::solver_version), body.at(field::nonlinear), body.at(field::time_step),
          body.at(field::start_time), body.at(field::end_time)};
}

std::map<std::string, double> parameters_of(const json& body) { return body.at(field::parameters); }

LoggedReport report_of(const json& body) {
  LoggedReport report{body.at(field::simulated_time), {}, {}};
  for (const json& species : body.at(field::fluxes)) {
    std::ranges::transform(field::kinds_of_flux, report.fluxes.emplace_back().begin(),
                           [&](const char* kind) { return species.at(kind).get<double>(); });
  }
  if (const auto mode = body.find(field::eigenvalue); mode != body.end()) {
    report.eigenvalue = {
        report.time,
        {mode->at(field::frequency).get<double>(), mode->at(field::growth_rate).get<double>()},
        mode->at(field::spread)};
  }
  return report;
}

Ending ending_of(const json& body) { return {body.at(field::outcome), body.at(field::message)}; }

template <class Event>
std::optional<Event> parse_event(const std::string& line, const char* kind,
                                 Event (*convert)(const json&)) {
  try {
    return convert(json::parse(line).at(kind));
  } catch (const json::exception&) {
    return std::nullopt;
  }
}

}  // namespace

std::optional<LoggedReport> read_events(const std::filesystem::path& directory,
                                        const EventListeners& listeners) {
  const std::string sequence_key = std::string("\"") + field::sequence + "\":";
  std::string attempt;
  std::string last_report;
  for_each_line(directory / events_file, [&](const std::string& line) {
    // What comes before the sequence number names the attempt.
    const std::size_t sequence = line.find(sequence_key);
    if (sequence != std::string::npos && line.compare(0, sequence, attempt) != 0) {
      attempt = line.substr(0, sequence);
      if (listeners.attempt_begins) listeners.attempt_begins();
    }
    const std::string_view kind = kind_of_event(line);
    const auto offer = [&](const char* wanted, const auto& listener, auto convert) {
      if (kind != wanted || !listener) return;
      if (const auto event = parse_event(line, wanted, convert)) listener(*event);
    };
    offer(field::started, listeners.started, start_of);
    offer(field::resolved, listeners.resolved, parameters_of);
    offer(field::report, listeners.report, report_of);
    offer(field::finished, listeners.finished, ending_of);
    if (kind == field::report) last_report = line;
    return true;
  });
  return parse_event(last_report, field::report, report_of);
}

}  // namespace larmor
