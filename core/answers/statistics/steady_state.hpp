#pragma once

#include "answers/statistics/time_average.hpp"

namespace larmor {

// What is left of an energy flux, in gyroBohm units, when its transient is dropped. That may be the
// growth from noise, or the adjustment to a changed plasma.
struct SteadyState {
  // All but the first are reasons why `average` has no errors worth giving.
  enum class Verdict {
    steady,
    few_rows,
    constant,
    growing,
    decaying,
    unsettled,
    alternating,
    brief,
    drifting
  };

  Verdict verdict = Verdict::few_rows;
  std::size_t first_row = 0;
  TimeAverage average;

  // Whether the kept rows are turbulence, even if they are too few for an error bar.
  bool is_saturated() const;
};

inline constexpr std::size_t fewest_rows = 32;
inline constexpr double fewest_correlation_times = 8;

// A state that was carried from another run keeps that run's flux for a while, and so looks steady
// before it has adjusted.
enum class Onset { own, carried };

SteadyState find_steady_state(const Series& series, Onset onset = Onset::own);

// For a transient that the user has found.
SteadyState steady_state_from(const Series& series, std::size_t first_row);

// The rule of FLUX_TOL. It has no memory, so a resumed run decides as an uninterrupted one does.

// Whether to ask at so many rows. The times between grow with the run, to bound the cost.
bool is_time_to_decide(std::size_t rows);
bool is_known_within(const Series& series, double relative_error, Onset onset = Onset::own);

}  // namespace larmor
