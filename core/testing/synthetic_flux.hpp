#pragma once

#include <cstdint>
#include <vector>

#include "answers/statistics/series.hpp"

namespace larmor {

// A made-up flux with a row at each unit of time, whose steady mean is 1.
struct FluxRecipe {
  double correlation_time = 10;  // in which the autocorrelation's envelope falls by e
  double period = 0;             // of its oscillation, or 0 for none
  bool skewed = false;           // log-normal rather than normal
  double scatter = 0.25;         // the standard deviation, of the logarithm if skewed
  double saturation_time = 50;   // the end of exponential growth
  double overshoot = 3;          // the first burst's height above the mean; a creep if negative
};

struct SyntheticFlux {
  SyntheticFlux(const FluxRecipe& recipe, std::size_t rows, std::uint64_t seed);

  Series all() const { return {time, value}; }

  std::vector<double> time;
  std::vector<double> value;
};

}  // namespace larmor
