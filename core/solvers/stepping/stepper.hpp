#pragma once

#include <functional>

#include "equation/collisions/collision_step.hpp"
#include "equation/plasma_state.hpp"
#include "equation/right_hand_side.hpp"
#include "solvers/stepping/automatic_steps.hpp"
#include "solvers/stepping/error_log.hpp"
#include "solvers/stepping/runge_kutta.hpp"

namespace larmor {

// CGYRO's time step: Runge-Kutta for most terms, and then Crank-Nicolson for the stiff ones. With
// AUTO_STEP_FLAG=1 it leaves the order and lengths of those parts to AutomaticSteps.
class Stepper {
 public:
  // How many registers the state needs for the deck's method.
  static int registers_for(const Model& model);

  explicit Stepper(PlasmaState& stepped);

  // Takes one step of the model's time_step(), which may have changed.
  // `observe` is called when h and the fields are those that the step's output shows.
  void advance(const std::function<void()>& observe = [] {});

  // With AUTO_STEP_FLAG=1: takes at least one step and at most so many, and returns how many. Only
  // their end has its fields and errors recorded. See AutomaticSteps::advance for `follows_on`.
  int stride(Offset most_steps, bool follows_on = false);

  // What the next step's sub-steps depend on, besides the state. A checkpoint keeps it.
  double carried_substep() const;
  void resume_automatic_steps(double carried);

  PlasmaState& state;
  RungeKutta integrator;
  ErrorLog errors;

 private:
  void follow_time_step();
  void take_explicit_step();
  void take_implicit_step();
  void apply_source();
  void log_errors();

  RightHandSide explicit_terms_;
  std::optional<AutomaticSteps> automatic_;
  std::unique_ptr<CollisionStep> implicit_step_;
  double time_step_ = 0;  // that it was made for
};

}  // namespace larmor
