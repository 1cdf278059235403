#pragma once

#include <vector>

#include "runtime/device/complex.hpp"
#include "solvers/stepping/stable_steps.hpp"

namespace larmor {

// Some consecutive steps, over which the terms take turns. Each term comes at the middles of equal
// intervals, so the turns read the same backwards and the error is of second order.
struct Stride {
  int steps = 1;       // each has one turn of collisions and trapping
  int slow_turns = 0;  // or none, if the slow terms go together with the fast ones

  // Without slow turns, whole steps between those middles may be much shorter than is stable. So
  // the stride can be cut into this many equal ones instead, with collisions at their nearest ends.
  int equal_steps = 0;

  enum class Term { slow, collisions, none };

  // The fast terms act until each of these, and the last is the stride's end.
  struct Turn {
    double wait;  // in steps, since the turn before
    Term term;
  };

  // Two terms that are due at once go in an order that alternates with the number of the step.
  std::vector<Turn> turns(Offset first_step) const;

  // In steps of RK4 for all the explicit terms.
  double cost(const StableSteps& limits, double step) const;
};

// The flow is measured again after so many of its steps, at the most.
inline constexpr int most_steps_on_one_flow = 10;

// How many equal steps cover a time, with none longer than the limit.
int steps_to_cover(double time, double limit);

// The cheapest equal steps of the fast terms over a time. A method of third order has three stages,
// and is stable for two thirds as long as RK4.
struct FastSteps {
  FastSteps(double time, const StableSteps& limits);

  int count;
  int order = 4;
};

// The cheapest steps of all the explicit terms over a time, each the same share of its limit.
struct WholeSteps {
  WholeSteps(double time, const StableSteps& limits);

  double cost() const { return count + of_five_stages / 4.0; }

  int count;
  int of_five_stages = 0;  // which come first. The others are of RK4.
  double first_length;
};

// The stride that costs least for each of its steps, which have this length.
Stride cheapest_stride(const StableSteps& limits, double step, Offset most_steps);

}  // namespace larmor
