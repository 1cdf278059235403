#include "solvers/stepping/stage_plan.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <set>

#include "equation/state/stage_update.hpp"

namespace larmor {
namespace {

using Weights = std::map<int, double>;

// A sum still to be formed: the part of it that is known, in registers, and its row of the tableau.
struct Pending {
  Weights known;
  std::vector<double> slopes;
};

// Stands for the register that is about to be written, which is chosen once it is clear which of
// the old ones are still needed.
constexpr int newest = -1;

// A weight this small is what rounding left of a difference that is exactly zero.
constexpr double cancelled = 1e-11;

// Writes the slope of `stage` in terms of `next`, the sum that it completes.
std::deque<Pending> eliminate_slope(std::deque<Pending> later, const Pending& next, int stage) {
  for (Pending& sum : later) {
    const double ratio = sum.slopes[stage] / next.slopes[stage];
    sum.known[newest] = ratio;
    for (const auto& [index, weight] : next.known) sum.known[index] -= ratio * weight;
    std::erase_if(sum.known, [](const auto& entry) { return std::abs(entry.second) < cancelled; });
  }
  return later;
}

int take_free_register(std::set<int>& busy) {
  int index = 0;
  while (busy.contains(index)) ++index;
  busy.insert(index);
  return index;
}

}  // namespace

StagePlan::StagePlan(const Model& model)
    : StagePlan(tableau_of(model.stepping.integrator), model.spectrum.n_toroidal == 1) {}

// The solution is (u₁ + 2u₂ + u₃ − u₀)/3 + Δt·f(u₃)/6, and the error half its distance from u₃.
StagePlan StagePlan::rk4_that_can_go_back() {
  constexpr double third = 1.0 / 3;
  StagePlan plan;
  plan.n_registers = 3;
  plan.stages = {{0, {1}, {{0.5, {{0, 1}}}}},
                 {1, {2}, {{0.5, {{0, 1}}}}},
                 {2, {2, 1}, {{1, {{0, 1}}}, {0, {{1, third}, {2, 2 * third}}}}},
                 {2,
                  {0},
                  {{third / 2, {{0, -third}, {1, 1}, {2, third}}},
                   {third / 4, {{0, -third / 2}, {1, 0.5}, {2, -third}}}}}};
  return plan;
}

void StagePlan::plan_powers(const Tableau& tableau) {
  n_registers = static_cast<int>(tableau.solution.size());
  // Δt times each slope, and a sum of them, as coefficients of the powers from 0.
  std::vector<std::vector<double>> slopes;
  const auto sum = [&](double start, const std::vector<double>& weights) {
    std::vector<double> polynomial(n_registers + 1);
    polynomial[0] = start;
    for (std::size_t j = 0; j < weights.size(); ++j) {
      for (int power = 1; power <= n_registers; ++power)
        polynomial[power] += weights[j] * slopes[j][power];
    }
    return polynomial;
  };
  for (int j = 0; j < n_registers; ++j) {
    std::vector<double> slope = sum(1, j == 0 ? std::vector<double>() : tableau.stages[j - 1]);
    slope.insert(slope.begin(), 0);
    slopes.push_back(slope);
    if (j + 1 < n_registers) stages.push_back({j, {j + 1}, {{1, {}}}});
  }
  Stage& last = stages.emplace_back(Stage{n_registers - 1, {1}, {}});
  for (const std::vector<double>& polynomial : {sum(1, tableau.solution), sum(0, tableau.error)}) {
    Combination& combination = last.combinations.emplace_back(Combination{polynomial.back(), {}});
    for (int power = 0; power < n_registers; ++power) {
      if (std::abs(polynomial[power]) > cancelled)
        combination.of_register[power] = polynomial[power];
    }
  }
}

StagePlan::StagePlan(const Tableau& tableau, bool in_powers) {
  if (in_powers && tableau.solution.size() <= StageUpdate::capacity) {
    plan_powers(tableau);
    return;
  }
  std::deque<Pending> pending;
  for (const std::vector<double>& row : tableau.stages) pending.push_back({{{0, 1}}, row});
  pending.push_back({{{0, 1}}, tableau.solution});
  pending.push_back({{}, tableau.error});
  const std::set<int> pinned = tableau.adaptive ? std::set<int>{0} : std::set<int>{};

  const int count = static_cast<int>(tableau.solution.size());
  for (int j = 0; j < count; ++j) {
    Stage stage{j == 0 ? 0 : stages.back().targets[0], {}, {}};
    const Pending next = pending.front();
    pending.pop_front();
    stage.combinations.push_back({next.slopes[j], next.known});

    std::set<int> busy = pinned;
    std::deque<Pending> by_inputs;
    bool keep_inputs = j + 1 < count && next.slopes[j] != 0;
    if (keep_inputs) {
      by_inputs = eliminate_slope(pending, next, j);
      for (const Pending& sum : by_inputs) {
        for (const auto& entry : sum.known) busy.insert(entry.first);
      }
      busy.erase(newest);
      keep_inputs = busy.size() <= pinned.size() + pending.size();
    }
    if (!keep_inputs) busy = pinned;
    stage.targets.push_back(take_free_register(busy));

    if (keep_inputs) {
      pending = by_inputs;
      for (Pending& sum : pending) {
        if (auto entry = sum.known.extract(newest)) sum.known[stage.targets[0]] = entry.mapped();
      }
    } else {
      for (Pending& sum : pending) {
        stage.combinations.push_back({sum.slopes[j], sum.known});
        if (j + 1 == count) break;
        stage.targets.push_back(take_free_register(busy));
        sum.known = {{stage.targets.back(), 1}};
      }
    }
    n_registers = std::max(n_registers, *busy.rbegin() + 1);
    stages.push_back(stage);
  }
}

int StagePlan::most_sources() const {
  std::size_t most = 0;
  for (const Stage& stage : stages) {
    std::set<int> sources;
    for (const Combination& combination : stage.combinations) {
      for (const auto& entry : combination.of_register) sources.insert(entry.first);
    }
    most = std::max(most, sources.size());
  }
  return static_cast<int>(most);
}

}  // namespace larmor
