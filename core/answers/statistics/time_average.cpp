#include "answers/statistics/time_average.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/support/math.hpp"

namespace larmor {
namespace {

constexpr int fewest_cosines = 4;
// More would hardly narrow the interval, and would hide a slow component under a fast one.
constexpr int most_cosines = 24;

// The sum of the autocorrelation over the lags on both sides, as far as it stays positive.
double correlation_time(const std::vector<double>& deviations) {
  const auto covariance = [&](std::ptrdiff_t lag) {
    return std::inner_product(deviations.begin() + lag, deviations.end(), deviations.begin(), 0.0);
  };
  const double variance = covariance(0);
  double time = 1;
  for (std::ptrdiff_t lag = 1; lag < std::ssize(deviations); ++lag) {
    const double term = covariance(lag);
    if (term <= 0) break;
    time += 2 * term / variance;
  }
  return time;
}

// The amplitude of the cosine with so many half periods. Each of the slowest ones has the same
// variance as the mean, and is independent of it and of the others.
double cosine_amplitude(const std::vector<double>& deviations, int half_periods) {
  const auto count = static_cast<double>(deviations.size());
  double sum = 0;
  for (std::size_t i = 0; i < deviations.size(); ++i) {
    sum += deviations[i] * std::cos(pi * half_periods * (static_cast<double>(i) + 0.5) / count);
  }
  return std::sqrt(2.0) * sum / count;
}

double skewness(const std::vector<double>& deviations) {
  const double scatter = std::sqrt(variance_of(deviations));
  if (scatter == 0) return 0;
  double cubes = 0;
  for (const double value : deviations) cubes += std::pow(value / scatter, 3);
  return cubes / static_cast<double>(deviations.size());
}

// The 97.5th percentile of Student's t, by Abramowitz and Stegun 26.7.5: to 0.1% from 4 degrees up.
double student_t(int degrees) {
  const double x = 1.0 / degrees;
  return 1.959964 + x * (2.372271 + x * (2.822499 + x * (2.555850 + x * 1.589534)));
}

// How far from zero the long-run mean may lie beyond that of a quiet spell, which looks like a run
// with a short correlation time and a small error. The numbers come from ensembles of bursty ITG
// turbulence: see docs/answers.md.
double unseen_bursts(const TimeAverage& average, double scatter) {
  const double most = std::min(2.25 * scatter, 0.45 * std::abs(average.mean));
  return most * std::min(1.0, ample_correlation_times / average.correlation_times);
}

}  // namespace

double correlation_times_in(const Series& series) {
  std::vector<double> deviations = block_means(series);
  const double mean = mean_of(deviations);
  for (double& value : deviations) value -= mean;
  return static_cast<double>(deviations.size()) / correlation_time(deviations);
}

TimeAverage time_average(const Series& series) {
  std::vector<double> deviations = block_means(series);
  TimeAverage average{.mean = mean_of(deviations)};
  for (double& value : deviations) value -= average.mean;
  average.correlation_times = correlation_times_in(series);

  const int cosines = std::clamp(static_cast<int>(std::pow(average.correlation_times, 2.0 / 3)),
                                 fewest_cosines, most_cosines);
  std::vector<double> powers;
  for (int j = 1; j <= cosines; ++j) {
    // Makes up for the fall of the spectrum with frequency, as an exponential correlation has it.
    const double fall = 1 + std::pow(pi * j / (2 * average.correlation_times), 2);
    powers.push_back(fall * std::pow(cosine_amplitude(deviations, j), 2));
  }
  const double variance = mean_of(powers);
  if (variance > 0) average.trend = std::sqrt(powers[0] / mean_of(std::span(powers).subspan(1)));
  average.standard_error = std::sqrt(variance);

  // A flux of either sign, such as momentum's, has long spells that its fast changes hide.
  const double scatter = std::sqrt(variance_of(deviations));
  const double t = student_t(cosines) * (2 * std::abs(average.mean) < scatter ? 1.2 : 1);

  // A run that met few of the rare bursts has both a low mean and a low error. So the interval
  // reaches further on their side, by the first term of the Edgeworth series.
  const double lean =
      skewness(deviations) / std::sqrt(average.correlation_times) * (2 * t * t + 1) / 6;
  average.low = average.mean - (t - std::min(lean, 0.0)) * average.standard_error;
  average.high = average.mean + (t + std::max(lean, 0.0)) * average.standard_error;
  const double reach = unseen_bursts(average, scatter);
  if (average.mean > 0) average.high = std::max(average.high, average.mean + reach);
  if (average.mean < 0) average.low = std::min(average.low, average.mean - reach);

  // Those bursts scatter the means of short runs too, but matter less in a square than in a tail.
  const double youth = std::min(1.0, ample_correlation_times / average.correlation_times);
  average.standard_error = std::max(average.standard_error, youth * reach / 3);

  const auto rows = static_cast<double>(series.rows());
  const double squared_error = square(average.standard_error);
  average.effective_samples =
      squared_error > 0 ? std::min(variance_of(series.value) / squared_error, rows) : rows;
  return average;
}

}  // namespace larmor
