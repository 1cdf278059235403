#include "equation/nonlinear/transform_plan.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/support/math.hpp"

namespace larmor {
namespace {

double operations_per_point(int radix) {
  double operations = 0;
  for (const int prime : {2, 3, 5, 7}) {
    for (int rest = radix; rest % prime == 0; rest /= prime)
      operations += prime == 2 ? 2.5 : prime + 2;
  }
  return operations;
}

double cost_of(const TransformPlan& plan, const TransformChoices& choices) {
  double per_point = choices.base_cost;
  for (const int radix : plan.radices) {
    // The square breaks ties in favour of even radices, which need the fewest registers.
    per_point += choices.pass_cost + operations_per_point(radix) + 1e-3 * square(radix);
  }
  return per_point * plan.length();
}

struct Search {
  int min_length;
  const TransformChoices& choices;
  TransformPlan best;
  double best_cost = std::numeric_limits<double>::infinity();

  static TransformPlan preceded(TransformPlan plan, int radix) {
    plan.radices.insert(plan.radices.begin(), radix);
    return plan;
  }

  void consider(const TransformPlan& plan) {
    const double cost = cost_of(plan, choices);
    if (plan.length() < min_length || cost >= best_cost) return;
    best = plan;
    best_cost = cost;
  }

  // Puts passes in front, none smaller than the one behind it, until the plan is long enough.
  void extend(const TransformPlan& plan, int smallest) {
    if (choices.first_radices.empty() && plan.radices.size() > 1) consider(plan);
    for (const int radix : choices.first_radices) consider(preceded(plan, radix));
    if (plan.radices.size() > 1 && plan.length() >= min_length) return;
    for (const int radix : choices.radices) {
      if (radix >= smallest) extend(preceded(plan, radix), radix);
    }
  }
};

}  // namespace

int TransformPlan::length() const {
  int product = 1;
  for (const int radix : radices) product *= radix;
  return product;
}

std::vector<Complex> TransformPlan::twiddles() const {
  std::vector<Complex> table;
  int period = length();
  for (std::size_t pass = 0; pass + 1 < radices.size(); ++pass) {
    const int span = period / radices[pass];
    for (int leg = 1; leg < radices[pass]; ++leg) {
      for (int j = 0; j < span; ++j) {
        const double angle = 2 * pi * leg * j / period;
        table.push_back({std::cos(angle), std::sin(angle)});
      }
    }
    period = span;
  }
  return table;
}

TransformPlan plan_transform(int min_length, const TransformChoices& choices) {
  Search search{min_length, choices, {}};
  for (const int last : choices.last_radices) search.extend({{last}}, 0);
  return search.best;
}

}  // namespace larmor
