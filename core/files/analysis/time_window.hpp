#pragma once

#include <cmath>
#include <optional>
#include <string_view>

namespace larmor {

// Both ends are included.
struct TimeWindow {
  double start = -HUGE_VAL;
  double end = HUGE_VAL;

  bool contains(double time) const { return time >= start && time <= end; }
};

// From "START,END", either of which may be empty.
std::optional<TimeWindow> parse_time_window(std::string_view text);

}  // namespace larmor
