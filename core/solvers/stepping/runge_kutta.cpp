#include "solvers/stepping/runge_kutta.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <cmath>

#include "runtime/support/error.hpp"

namespace larmor {
namespace {

StageUpdate bind(const StagePlan::Stage& stage, Registers& registers, double length) {
  StageUpdate update{};
  update.n_targets = static_cast<int>(stage.targets.size());
  update.is_last = stage.combinations.size() > stage.targets.size();
  for (int t = 0; t < update.n_targets; ++t) update.targets[t] = registers[stage.targets[t]].data();

  std::map<int, int> place_of;
  for (std::size_t c = 0; c < stage.combinations.size(); ++c) {
    update.combinations[c].of_slope = length * stage.combinations[c].of_slope;
    for (const auto& [index, weight] : stage.combinations[c].of_register) {
      const int place =
          place_of.try_emplace(index, static_cast<int>(place_of.size())).first->second;
      assert(place < StageUpdate::capacity);
      update.sources[place] = registers[index].data();
      update.combinations[c].of_source[place] = weight;
    }
  }
  update.n_sources = static_cast<int>(place_of.size());
  return update;
}

}  // namespace

RungeKutta::RungeKutta(Device& device, const TimeStepping& options, StagePlan plan,
                       Communicator ranks)
    : substep(options.step),
      device_(device),
      ranks_(std::move(ranks)),
      options_(options),
      tableau_(tableau_of(options.integrator)),
      plan_(std::move(plan)) {}

void RungeKutta::advance(Registers& registers, const Slope& slope,
                         const std::function<double()>& state_size, Complex* norms) {
  if (tableau_.adaptive) {
    // An estimate that leaves out the last stage can be dwarfed by that stage's explosion, and is
    // then compared with the state. Asking for its size makes a GPU wait.
    const bool may_miss_explosion = tableau_.error.back() == 0;
    return advance_adaptively(registers, slope, may_miss_explosion ? state_size() : HUGE_VAL,
                              norms);
  }
  attempt(registers, slope, options_.step, true, norms);
  accept(plan_, registers);
}

bool RungeKutta::try_step(const StagePlan& plan, double length, Registers& registers,
                          const std::function<bool(int, StatePointer)>& prepare, const Slope& slope,
                          Complex* norms) {
  assert(plan.n_registers <= n_registers());
  device_.zero(norms, sizeof(Complex));
  for (int i = 0; i < std::ssize(plan.stages); ++i) {
    const StatePointer input = registers[plan.stages[i].input].data();
    if (i > 0 && !prepare(i, input)) {
      ++rejected;
      return false;
    }
    slope(input, i == 0, bind(plan.stages[i], registers, length), norms);
  }
  accept(plan, registers);
  return true;
}

void RungeKutta::attempt(Registers& registers, const Slope& slope, double length, bool at_start,
                         Complex* norms) {
  device_.zero(norms, sizeof(Complex));
  for (const StagePlan::Stage& stage : plan_.stages) {
    slope(registers[stage.input].data(), at_start, bind(stage, registers, length), norms);
    at_start = false;
  }
}

void RungeKutta::accept(const StagePlan& plan, Registers& registers) {
  registers.make_state(plan.stages.back().targets[0]);
  ++accepted;
}

// docs/physics.md states these rules. They are CGYRO's, so that the sub-steps and results agree.
void RungeKutta::advance_adaptively(Registers& registers, const Slope& slope, double state_size,
                                    Complex* norms) {
  constexpr int max_attempts = 1000;
  constexpr double floor = 2e-12;
  const StepControl& control = tableau_.control;
  const double step = options_.step;
  const double tolerance = options_.error_tolerance;

  double length = std::min(substep, step);
  double last_full = length;  // the last sub-step that was not cut short by the end of the step
  double last_cut = 0;
  double covered = 0;
  double squared_error = 0;
  int attempts = 0;
  while (covered < step) {
    if (attempts == max_attempts) {
      throw NumericalError(fmt::format(
          "the adaptive integrator did not meet ERROR_TOL={:g} in {} sub-steps: lower DELTA_T or "
          "raise ERROR_TOL",
          tolerance, max_attempts));
    }
    if (covered + length > step) {
      length = last_cut = step - covered;
    } else {
      last_full = length;
    }
    attempt(registers, slope, length, attempts++ == 0, norms);

    Complex sums{};
    device_.download(&sums, norms, sizeof sums);
    device_.set_communicating(true);
    ranks_.sum({&sums, 1});
    device_.set_communicating(false);
    const double relative = sums.re / (sums.im + floor);
    // Growth alone is no sign of an explosion: electrons that start from nothing soon outweigh the
    // seed.
    const bool exploded =
        !std::isfinite(sums.im) || (tableau_.error.back() == 0 && sums.re > state_size);
    if (!exploded && std::sqrt(squared_error + relative * relative) < tolerance) {
      state_size = sums.im;
      accept(plan_, registers);
      covered += length;
      squared_error += relative * relative;
      const double margin = tolerance / (sums.re + floor) / step;
      length *= std::clamp(std::max(std::pow(margin, control.growth_exponents[0]),
                                    std::pow(margin, control.growth_exponents[1])),
                           1.0, control.max_growth);
    } else {
      ++rejected;
      length /= 2;
    }
    length = std::clamp(length, 1e-10 * step, step);
  }

  // Spread a small remainder over the next step's sub-steps rather than pay for it again.
  substep = std::max(last_full, control.carry_over * length);
  const double remainder = last_cut > 0 ? last_cut : last_full;
  const double reference = control.plans_from_last_substep ? last_full : substep;
  if (remainder < 0.1 * reference) {
    substep = last_full + remainder;
  } else if (remainder / attempts < 0.1 * reference) {
    substep = reference + remainder / attempts;
  }
  substep = std::min(substep, step);
}

}  // namespace larmor
