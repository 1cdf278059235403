#pragma once

#include <optional>

#include "equation/collisions/collision_step.hpp"
#include "equation/right_hand_side.hpp"
#include "problem/model/rates.hpp"
#include "solvers/stepping/runge_kutta.hpp"
#include "solvers/stepping/stability_meter.hpp"
#include "solvers/stepping/stage_meter.hpp"
#include "solvers/stepping/stride.hpp"

namespace larmor {

// The method of AUTO_STEP_FLAG=1, which docs/time-steps.md describes. The fast electrons stream in
// short steps, and the other terms take long turns in between.
//
// The split is by term and not by species. The ions' and the electrons' E×B motion nearly cancel in
// the charge, so taking one without the other would make a large false potential.
//
// Strides depend only on the state and on wave_step, so a resumed run takes the same ones.
class AutomaticSteps {
 public:
  // `norms` gets the integrator's estimates of error, and is on the device.
  AutomaticSteps(PlasmaState& state, RightHandSide& explicit_terms, RungeKutta& integrator,
                 Complex* norms);

  // Advances h by at least one step and at most so many, and returns how many. The solver must have
  // the fields of h, and has them afterwards. Throws NumericalError if the flow has run away.
  // `follows_on` says that no run stops between the last stride and this one, so the flow as it was
  // last measured may serve.
  int advance(CollisionStep& collisions, Offset most_steps, bool follows_on);

  // The longest step of RK4 for the waves that StageMeter has lately met.
  double wave_step;

 private:
  struct Method {
    Tableau tableau;
    StagePlan plan;
  };

  void measure_flow();
  bool is_flow_stale() const;
  bool allow_for_waves(int stages, double length);
  void set_split(bool is_split);
  void stream(double time);
  void take_slow_turn(double time);
  void integrate(double time);
  bool try_explicit_step(const Method& method, double length);
  void collide(CollisionStep& collisions);

  PlasmaState& state_;
  const Model& model_;
  RightHandSide& explicit_terms_;
  RungeKutta& integrator_;
  Complex* norms_;
  Interval fast_species_;
  LinearTerms streaming_;
  Method rk4_;
  Method five_stages_;
  StabilityMeter meter_;
  std::optional<StageMeter> stage_meter_;  // in a nonlinear run
  StableSteps limits_;
  int steps_on_this_flow_ = 0;
  bool is_split_ = false;
};

}  // namespace larmor
