#include "files/analysis/time_window.hpp"

#include "problem/input/text.hpp"

namespace larmor {

std::optional<TimeWindow> parse_time_window(std::string_view text) {
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos) return std::nullopt;
  const auto time = [](std::string_view part, double otherwise) {
    return trim(part).empty() ? otherwise : parse_number(trim(part));
  };
  const std::optional<double> start = time(text.substr(0, comma), -HUGE_VAL);
  const std::optional<double> end = time(text.substr(comma + 1), HUGE_VAL);
  if (!start || !end || *start > *end) return std::nullopt;
  return TimeWindow{*start, *end};
}

}  // namespace larmor
