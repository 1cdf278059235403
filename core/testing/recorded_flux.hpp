#pragma once

#include <string>
#include <vector>

#include "answers/statistics/series.hpp"

namespace larmor {

// The energy flux of a real run, on evenly spaced rows.
struct RecordedFlux {
  Series all() const { return {time, value}; }
  void add(double flux);

  double interval = 0;
  std::vector<double> time;
  std::vector<double> value;
};

// The runs in testing/turbulence/NAME.txt.
std::vector<RecordedFlux> recorded_fluxes(const std::string& name);

}  // namespace larmor
