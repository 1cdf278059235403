#include "run/step_advice.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "solvers/stepping/tableau.hpp"

namespace larmor {
namespace {

// What sets the limit of stability, or else what keeps the steps well below it.
std::string limiter(const Model& model, const StableSteps& limits, double substep) {
  const bool adapts = model.stepping.integrator != Integrator::rk4;
  const double care = AccurateSteps(model).care;
  if (substep < 0.6 * limits.whole / care) {
    return adapts && substep < 0.9 * model.time_step() ? "ERROR_TOL" : "DELTA_T";
  }
  if (limits.whole < limits.fast / 2) return "the speed of the flow";
  const int fastest = FastSpecies(model).first;
  if (limits.fast / care * streaming_rate(model, fastest) < 1.5) return "the drifts or a fast wave";
  return model.plasma.species[fastest].charge < 0 ? "the electrons' streaming"
                                                  : "the ions' streaming";
}

int automatic_steps_per_row(const Model& model) {
  return steps_to_cover(model.time_step() * model.steps_per_row, AccurateSteps(model).collisions);
}

double automatic_step(const Model& model) {
  return model.time_step() * model.steps_per_row / automatic_steps_per_row(model);
}

// The measured time over that which the same kernels would take in automatic steps.
double gain_of(const Model& model, const StableSteps& limits, const PhaseTimes& times,
               double stages_per_step) {
  const double step = automatic_step(model);
  const Stride stride = cheapest_stride(limits, step, automatic_steps_per_row(model));
  const double fewer_steps = model.time_step() / step;
  const double stages = 4 * stride.cost(limits, step) / stride.steps;
  const double explicit_time =
      times[Phase::linear] + times[Phase::nonlinear] + times[Phase::fields];
  const double implicit_time = times[Phase::collisions];
  return (explicit_time + implicit_time) / fewer_steps /
         (explicit_time * stages / stages_per_step +
          implicit_time * (collisions_couple_species(model) ? 1 : 2));
}

}  // namespace

std::string advice_on_steps(Evolution& evolution) {
  const PhaseSpace& space = evolution.space;
  const Model& model = space.model;
  const RungeKutta& integrator = evolution.stepper.integrator;
  const auto steps = static_cast<double>(evolution.costs().steps);
  constexpr Offset fewest_substeps = 500;
  if (!model.parameters.nonlinear || model.stepping.automatic || steps == 0 ||
      integrator.accepted + integrator.rejected < fewest_substeps) {
    return "";
  }
  // The plan of memory counts the meter only for automatic steps.
  const std::size_t bytes = 2 * sizeof(Complex) * space.per_point(StabilityMeter::values_per_point);
  if (space.team.all.any(space.device.available_bytes() < bytes)) return "";

  const StableSteps limits =
      StabilityMeter(evolution.state, integrator.most_sources()).measure(automatic_step(model));
  const double substeps = static_cast<double>(integrator.accepted + integrator.rejected) / steps;
  const double substep = model.time_step() * steps / static_cast<double>(integrator.accepted);
  const auto stages = static_cast<double>(tableau_of(model.stepping.integrator).solution.size());
  const double gain = gain_of(model, limits, evolution.costs().times, substeps * stages);
  const double care = AccurateSteps(model).care;
  return fmt::format(
      "each step took {:.3g} sub-step{} of {:.2g}, limited by {}. In the final state the linear "
      "terms allow {:.2g}, and the bracket {:.2g}. AUTO_STEP_FLAG=1 would {}",
      substeps, substeps == 1 ? "" : "s", substep, limiter(model, limits, substep),
      limits.fast / care, limits.slow / care,
      gain < 1.2 ? "gain little" : fmt::format("be about {:.2g} times as fast", gain));
}

}  // namespace larmor
