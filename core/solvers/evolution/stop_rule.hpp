#pragma once

#include <optional>
#include <vector>

#include "answers/statistics/steady_state.hpp"
#include "solvers/evolution/position.hpp"
#include "solvers/evolution/print_step.hpp"

namespace larmor {

// The energy flux of all species, at each row since the physics last changed.
struct EnergyFluxRows {
  std::vector<double> time;
  std::vector<double> flux;

  Series series() const { return {time, flux}; }
};

// Decides from a run's rows that it has its answer: by FREQ_TOL for one mode, and by FLUX_TOL for
// turbulence. Only the root has the rows.
class StopRule {
 public:
  explicit StopRule(const Model& model) : model_(model) {}

  // Takes the next row.
  std::optional<Outcome> verdict_after(const PrintStep& row);

  // A mode needs no earlier rows.
  std::optional<Outcome> verdict_on(const std::vector<Frequency>& frequencies) const;

  // Of a nonlinear run. One that goes on is given its earlier rows here. If some are lost or not
  // finite there are none, and the run never meets FLUX_TOL.
  std::optional<EnergyFluxRows> energy_flux = EnergyFluxRows{};
  Onset onset = Onset::own;  // of those rows

 private:
  const Model& model_;
};

}  // namespace larmor
