#include "answers/statistics/series.hpp"

#include <algorithm>
#include <numeric>

namespace larmor {

std::vector<double> block_means(const Series& series) {
  constexpr std::size_t most_blocks = 1024;
  if (series.duration() == 0) return {mean_of(series.value)};
  std::vector<double> blocks(std::min(series.rows() - 1, most_blocks));
  const double width = series.duration() / static_cast<double>(blocks.size());

  std::size_t block = 0;
  for (std::size_t row = 1; row < series.rows(); ++row) {
    const double start = series.time[row - 1];
    const double end = series.time[row];
    for (double from = start; from < end;) {
      const double edge = series.time.front() + static_cast<double>(block + 1) * width;
      const double to = block + 1 < blocks.size() ? std::clamp(edge, from, end) : end;
      const double middle = ((from + to) / 2 - start) / (end - start);
      const double change = series.value[row] - series.value[row - 1];
      blocks[block] += (series.value[row - 1] + middle * change) * ((to - from) / width);
      if (to < end) ++block;
      from = to;
    }
  }
  return blocks;
}

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values.at(values.size() / 2) + values[(values.size() - 1) / 2]) / 2;
}

double variance_of(std::span<const double> values) {
  const double mean = mean_of(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return squares / static_cast<double>(values.size());
}

}  // namespace larmor
