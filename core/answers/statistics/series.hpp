#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace larmor {

// Finite values at times that never decrease, and need not be evenly spaced. It has at least one
// row, and between rows it is a straight line.
struct Series {
  static constexpr double largest_value = 1e100;  // its powers must be finite too

  std::span<const double> time;
  std::span<const double> value;

  std::size_t rows() const { return time.size(); }
  double duration() const { return time.back() - time.front(); }
  Series first(std::size_t count) const { return {time.first(count), value.first(count)}; }
  Series from(std::size_t row) const { return {time.subspan(row), value.subspan(row)}; }
};

// The means over equal spans of time: as many as there are intervals between rows, up to a limit
// that bounds the cost of the statistics. Their mean is the trapezoidal rule's, as in CGYRO's
// tools.
std::vector<double> block_means(const Series& series);

double mean_of(std::span<const double> values);
double median_of(std::vector<double> values);
double variance_of(std::span<const double> values);

}  // namespace larmor
