#include "answers/statistics/steady_state.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace larmor {
namespace {

using Verdict = SteadyState::Verdict;

// In fewer, a slow variation too easily passes for a steady mean.
constexpr std::size_t fewest_rows_to_stop = 128;

// Linear modes that beat as they slowly grow or decay would pass every other test. A stop is asked
// for again and again, so its limit is lower.
constexpr double most_trend = 4;
constexpr double most_trend_to_stop = 2;

// The share of the series, at most half, whose removal gives the rest's mean the least naive
// error: White's marginal standard error rule.
double transient_share(const std::vector<double>& blocks) {
  double mean = 0;
  double squares = 0;
  double least = HUGE_VAL;
  std::size_t best = 0;
  for (std::size_t first = blocks.size(); first-- > 0;) {
    const auto count = static_cast<double>(blocks.size() - first);
    const double deviation = blocks[first] - mean;
    mean += deviation / count;
    squares += deviation * (blocks[first] - mean);
    if (2 * first > blocks.size() || squares / (count * count) > least) continue;
    least = squares / (count * count);
    best = first;
  }
  return static_cast<double>(best) / static_cast<double>(blocks.size());
}

// That rule also cuts at any later burst, which would bias the mean low. But a transient is one
// excursion: it has ended once the smoothed series has crossed its later level and come back.
double first_excursion_share(const std::vector<double>& blocks, double at_most) {
  const std::span all(blocks);
  const auto count = static_cast<double>(blocks.size());
  const auto end = static_cast<std::size_t>(at_most * count);
  const std::size_t width = std::max<std::size_t>(blocks.size() / 64, 1);
  const double level = mean_of(all.subspan(end));
  const auto is_above = [&](std::size_t i) { return mean_of(all.subspan(i, width)) > level; };
  int crossings = 0;
  for (std::size_t i = width; i < end; i += width) {
    if (is_above(i) != is_above(i - width) && ++crossings == 2)
      return static_cast<double>(i) / count;
  }
  return at_most;
}

std::size_t row_at(const Series& series, double share) {
  const double time = series.time.front() + share * series.duration();
  return std::ranges::lower_bound(series.time, time) - series.time.begin();
}

double magnitude(std::span<const double> values) {
  double sum = 0;
  for (const double value : values) sum += std::abs(value);
  return sum / static_cast<double>(values.size());
}

// The share that passes before the series first comes near its later size. A strong burst can hide
// the linear phase from the rule above.
double growth_share(const std::vector<double>& blocks) {
  const double level = magnitude(std::span(blocks).subspan(blocks.size() / 2)) / 2;
  const auto onset = std::ranges::find_if(blocks, [&](double x) { return std::abs(x) >= level; });
  return static_cast<double>(onset - blocks.begin()) / static_cast<double>(blocks.size());
}

// Turbulence carries energy one way, and waves carry it to and fro.
bool alternates(std::span<const double> values) {
  return 2 * std::abs(mean_of(values)) < magnitude(values);
}

// A plasma that was made stable loses its flux ever more slowly, and what lingers can look steady.
// So the further the flux has fallen since the series began, the more it has to show.
bool is_remnant(const Series& whole, double level, const TimeAverage& average) {
  constexpr double least_turbulence = 1e-4;  // gyroBohm, and far below that of electron scales
  const double start = magnitude(whole.value.first(4));
  return level < least_turbulence || start > 1000 * level ||
         (start > 10 * level && average.correlation_times < ample_correlation_times);
}

Verdict judge(const Series& whole, const Series& kept, const TimeAverage& average,
              double transient) {
  if (kept.rows() < fewest_rows / 2 || kept.duration() == 0) return Verdict::few_rows;
  // An exponential is nearly zero for most of its length, which looks like a short correlation.
  constexpr double most_change = 4;
  const double earlier = magnitude(kept.value.first(kept.rows() / 2));
  const std::span<const double> later_half = kept.value.subspan(kept.rows() / 2);
  const double later = magnitude(later_half);
  if (std::ranges::min(kept.value) == std::ranges::max(kept.value)) return Verdict::constant;
  if (later > most_change * earlier) return Verdict::growing;
  if (earlier > most_change * later || is_remnant(whole, later, average)) return Verdict::decaying;
  if (transient > 0.4) return Verdict::unsettled;
  if (alternates(kept.value) || alternates(later_half)) return Verdict::alternating;
  if (average.correlation_times < fewest_correlation_times) return Verdict::brief;
  return average.trend > most_trend ? Verdict::drifting : Verdict::steady;
}

}  // namespace

bool SteadyState::is_saturated() const {
  if (verdict == Verdict::unsettled) return average.trend <= most_trend;
  return verdict == Verdict::steady || verdict == Verdict::brief || verdict == Verdict::drifting;
}

SteadyState find_steady_state(const Series& series, Onset onset) {
  if (series.rows() < fewest_rows || series.duration() == 0) {
    const std::size_t half = series.rows() / 2;
    return {Verdict::few_rows, half, time_average(series.from(half))};
  }
  const std::vector<double> blocks = block_means(series);
  const double transient =
      std::clamp(growth_share(blocks), first_excursion_share(blocks, transient_share(blocks)), 0.5);
  // There the transient sinks into the fluctuations. Its tail still biases the mean, so as much
  // again goes, up to a quarter of the rest.
  const double with_tail = transient + std::min(transient, (1 - transient) / 4);
  // After a small change of the plasma the fluctuations hide all of it, but it still takes time.
  const double memory = 2 / correlation_times_in(series.from(row_at(series, with_tail)));
  // New modes must grow from their seeds as well, so a carried state takes five correlation times.
  const double adjustment = onset == Onset::carried ? std::min(2.5 * memory, 0.5) : 0;
  const std::size_t first =
      row_at(series, std::max({with_tail, std::min(memory, 0.1), adjustment}));
  const Series kept = series.from(first);
  const TimeAverage average = time_average(kept);
  return {judge(series, kept, average, std::max(transient, adjustment)), first, average};
}

SteadyState steady_state_from(const Series& series, std::size_t first_row) {
  const Series kept = series.from(first_row);
  const TimeAverage average = time_average(kept);
  return {judge(series, kept, average, 0), first_row, average};
}

bool is_time_to_decide(std::size_t rows) {
  constexpr std::size_t per_doubling = 16;
  const std::size_t interval = std::max<std::size_t>(std::bit_floor(rows) / per_doubling, 1);
  return rows >= fewest_rows_to_stop && rows % interval == 0;
}

bool is_known_within(const Series& series, double relative_error, Onset onset) {
  if (series.rows() < fewest_rows_to_stop) return false;
  const SteadyState state = find_steady_state(series, onset);
  const TimeAverage& average = state.average;
  const Series kept = series.from(state.first_row);

  // A young run has not met its slow variations, and only its transient shows how slow they are.
  const bool is_mature = 3 * kept.duration() >= 2 * series.duration() &&
                         average.correlation_times >= ample_correlation_times;
  // Asking again and again would find a moment at which one estimate is low by chance. The interval
  // allows for a quiet spell, in which both of the others are low.
  const double from_scatter = std::sqrt(variance_of(kept.value) / average.correlation_times);
  const double from_interval =
      std::max(average.high - average.mean, average.mean - average.low) / 2;
  const double error = std::max({average.standard_error, from_scatter, from_interval});
  return state.verdict == Verdict::steady && is_mature && average.trend <= most_trend_to_stop &&
         error <= relative_error * std::abs(average.mean);
}

}  // namespace larmor
