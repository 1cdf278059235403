#pragma once

#include "answers/statistics/steady_state.hpp"

namespace larmor {

// The number of rows at which FLUX_TOL would end the run, or 0.
inline std::size_t stopping_row(const Series& series, double tolerance) {
  for (std::size_t rows = 1; rows <= series.rows(); ++rows) {
    if (is_time_to_decide(rows) && is_known_within(series.first(rows), tolerance)) return rows;
  }
  return 0;
}

}  // namespace larmor
