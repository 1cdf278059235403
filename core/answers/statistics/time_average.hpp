#pragma once

#include "answers/statistics/series.hpp"

namespace larmor {

// The mean of a steady series, with errors that allow for autocorrelation. docs/answers.md gives
// the method.
struct TimeAverage {
  double mean = 0;
  double standard_error = 0;
  double low = 0;  // the ends of the 95% confidence interval
  double high = 0;

  // How many independent rows would give that error.
  double effective_samples = 0;

  // The duration over the autocorrelation time. It is steadier than `effective_samples`, and says
  // whether the errors can be trusted.
  double correlation_times = 0;

  // The slowest variation's amplitude over that of the next ones: about 1 unless there is a trend.
  double trend = 0;
};

// In fewer, a quiet spell between bursts can fill the whole series.
inline constexpr double ample_correlation_times = 20;

double correlation_times_in(const Series& series);
TimeAverage time_average(const Series& series);

}  // namespace larmor
