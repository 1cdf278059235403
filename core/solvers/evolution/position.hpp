#pragma once

#include "runtime/device/complex.hpp"

namespace larmor {

// The ways in which a run ends well. The others are exceptions. Checkpoints hold these numbers.
enum class Outcome { completed = 0, converged = 1, stable = 2, stopped = 3 };

// Counts steps in time. Multiplying, rather than adding up, makes a step's time the same in every
// attempt.
struct Timeline {
  // Where the state last had no past: at t = 0, at CGYRO's checkpoint, or at a change of the deck.
  Offset origin_step = 0;
  double origin_time = 0;
  double time_step = 0;

  // Throws InputError if the steps are too many to count.
  static Timeline from(double time, double time_step);
  Offset step_nearest(double time) const;

  double time_at(Offset step) const {
    return origin_time + static_cast<double>(step - origin_step) * time_step;
  }
};

// Where a run stands, and where it is going.
struct Position {
  Timeline timeline;
  Offset step = 0;
  Offset last_print_step = 0;
  Offset rows = 0;  // in the output files
  double end_time = 0;
  Outcome outcome = Outcome::completed;  // `stopped` while it has not reached its end

  bool has_settled() const { return outcome == Outcome::converged || outcome == Outcome::stable; }
  double time() const { return timeline.time_at(step); }
  Offset last_step() const {
    return outcome == Outcome::stopped ? timeline.step_nearest(end_time) : step;
  }

  void head_for(double end) {
    end_time = end;
    outcome = step < timeline.step_nearest(end) ? Outcome::stopped : Outcome::completed;
  }
  void forget_past() { timeline = {step, time(), timeline.time_step}; }
};

}  // namespace larmor
