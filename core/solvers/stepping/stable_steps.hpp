#pragma once

#include <complex>
#include <functional>
#include <optional>
#include <vector>

#include "problem/model/model.hpp"

namespace larmor {

// The longest steps that are stable, and for the slow terms also accurate.
struct StableSteps {
  // The flow's rate at each θ for a tracer with this share of the fastest v∥, as FlowMeter gives
  // it.
  using Flow = std::function<std::vector<double>(double share_of_speed)>;

  // `rate_at_rest` is the magnitude of the linear terms' largest eigenvalue, without shear. With no
  // `flow`, the plasma is at rest.
  StableSteps(const Model& model, double rate_at_rest, const Flow& flow = {});

  // That of all the explicit terms together. Until it is set, it is linear_rate + flow_rate.
  void set_orbit_rate(double rate);

  // Shortens the steps for a wave that RK4 can follow in steps of this length.
  void allow_for_wave(double step);

  // That length for a wave of this rate, if a step of so many stages was too long for it.
  std::optional<double> step_for_wave(double rate, double step, int stages) const;

  double linear_rate;  // with the shear, in cs/a
  double flow_rate;    // where it is fastest

  double fast;                  // of RK4, for the streaming of the FastSpecies
  double slow;                  // for all other explicit terms
  double whole;                 // for both at once
  double whole_in_five_stages;  // the same for five_stage_tableau()

  double move;  // of a turn of collisions, as in AccurateSteps

  // What a fast step costs, if either of the others costs 1.
  double fast_cost;

 private:
  double care_;
  std::vector<std::complex<double>> streaming_;  // its eigenvalues
};

}  // namespace larmor
