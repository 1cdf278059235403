#include "solvers/stepping/stride.hpp"

#include <algorithm>
#include <cmath>

namespace larmor {
namespace {

std::vector<Stride::Turn> turns_between_equal_steps(const Stride& stride, Offset first_step) {
  const double length = static_cast<double>(stride.steps) / stride.equal_steps;
  std::vector<Stride::Turn> all;
  int taken = 0;
  for (int step = 0; step < stride.steps; ++step) {
    // A tie goes forwards and backwards in turn.
    const int half = stride.steps - static_cast<int>((first_step + step) % 2);
    const int nearest = ((2 * step + 1) * stride.equal_steps + half) / (2 * stride.steps);
    all.push_back({(nearest - taken) * length, Stride::Term::collisions});
    taken = nearest;
  }
  all.push_back({(stride.equal_steps - taken) * length, Stride::Term::none});
  return all;
}

}  // namespace

int steps_to_cover(double time, double limit) {
  return static_cast<int>(std::min(std::ceil(time / limit), 1e9));
}

FastSteps::FastSteps(double time, const StableSteps& limits)
    : count(steps_to_cover(time, limits.fast)) {
  const int shorter = steps_to_cover(time, 0.66 * limits.fast);
  if (3.0 * shorter >= 4.0 * count) return;
  count = shorter;
  order = 3;
}

WholeSteps::WholeSteps(double time, const StableSteps& limits)
    : count(steps_to_cover(time, limits.whole)), first_length(time / count) {
  const double longer = limits.whole_in_five_stages;
  const int fewest = steps_to_cover(time, longer);
  // A run with no flow is linear, and wants the digits of RK4.
  if (limits.flow_rate == 0 || fewest >= count) return;
  const int long_ones =
      std::min(fewest, steps_to_cover(time - fewest * limits.whole, longer - limits.whole));
  if (fewest + long_ones / 4.0 >= count) return;
  count = fewest;
  of_five_stages = long_ones;
  first_length = time * longer / (long_ones * longer + (fewest - long_ones) * limits.whole);
}

std::vector<Stride::Turn> Stride::turns(Offset first_step) const {
  if (equal_steps > 0) return turns_between_equal_steps(*this, first_step);
  // Times are counted in whole parts of the stride, so that equal ones are seen to be equal.
  const int per_step = 2 * std::max(slow_turns, 1);
  const int end = per_step * steps;
  std::vector<Turn> all;
  int now = 0;
  for (int slow = 0, step = 0; now < end;) {
    const int slow_time = slow < slow_turns ? (2 * slow + 1) * steps : end;
    const int collision_time = step < steps ? (2 * step + 1) * per_step / 2 : end;
    const int time = std::min(slow_time, collision_time);
    const bool is_slow =
        slow_time == collision_time ? (first_step + step) % 2 == 0 : slow_time == time;
    all.push_back({static_cast<double>(time - now) / per_step, time == end ? Term::none
                                                               : is_slow   ? Term::slow
                                                                           : Term::collisions});
    ++(is_slow ? slow : step);
    now = time;
  }
  return all;
}

double Stride::cost(const StableSteps& limits, double step) const {
  constexpr double of_measuring = 0.2;  // the flow, and the fields' history
  double total = of_measuring + slow_turns;
  for (const Turn& turn : turns(0)) {
    const FastSteps fast(turn.wait * step, limits);
    total += slow_turns > 0 ? limits.fast_cost * fast.count * fast.order / 4
                            : WholeSteps(turn.wait * step, limits).cost();
  }
  return total;
}

Stride cheapest_stride(const StableSteps& limits, double step, Offset most_steps) {
  Stride best;
  double least = best.cost(limits, step);
  const auto consider = [&](const Stride& stride) {
    const double cost = stride.cost(limits, step);
    if (cost * best.steps >= least * stride.steps) return;
    best = stride;
    least = cost;
  };
  for (int steps = 1; steps <= std::min<Offset>(most_steps, most_steps_on_one_flow); ++steps) {
    consider({steps, 0});
    const int slow_turns = steps_to_cover(steps * step, limits.slow);
    if (slow_turns <= most_steps_on_one_flow) consider({steps, slow_turns});
    const int equal_steps = WholeSteps(steps * step, limits).count;
    const bool moves_little = steps * step / equal_steps / 2 <= limits.move;
    if (equal_steps > steps && equal_steps <= most_steps_on_one_flow && moves_little)
      consider({steps, 0, equal_steps});
  }
  return best;
}

}  // namespace larmor
