#pragma once

#include <array>
#include <functional>
#include <optional>

#include "equation/collisions/collision_step.hpp"
#include "equation/fields/field_solver.hpp"
#include "equation/shear/discrete_shift.hpp"
#include "equation/shear/zonal_source.hpp"
#include "solvers/stepping/right_hand_side.hpp"
#include "solvers/stepping/runge_kutta.hpp"

namespace larmor {

// Two relative estimates of one step's error.
struct StepError {
  double fields;       // against a quadratic extrapolation of the last three steps
  double integration;  // the Runge-Kutta method's own
  double state_size;   // Σ|h|, to which that is relative
};

// The state, and the time step that advances it.
class Stepper {
 public:
  // Steps are queued without waiting for the device. At most this many may be, before
  // take_errors().
  static constexpr int max_queued_steps = 256;

  // Starts from the deck's initial condition.
  explicit Stepper(const PhaseSpace& phase_space);

  // Takes the distribution in register 0 as a state with no past.
  void start();

  // After start(), once field_history and the source's lag have been restored.
  void resume();

  // Takes one step of the model's time_step(), which may have changed.
  // `observe` is called when h and the fields are those that the step's output shows.
  void advance(const std::function<void()>& observe = [] {});

  // The errors of the steps since the last call.
  std::vector<StepError> take_errors();

  // Σ|h| over all ranks, which all call this, with no step queued.
  double state_size() { return state_size(norm_log_.data()); }

  const PhaseSpace& space;
  RungeKutta integrator;
  Registers registers;
  FieldSolver field_solver;
  std::array<Buffer<Complex>, 3> field_history;  // of this step, the last, and the one before
  std::optional<DiscreteShift> shift;
  std::optional<ZonalSource> source;
  Offset steps_taken = 0;  // since t = 0

 private:
  void follow_time_step();
  double state_size(Complex* scratch);
  void record_fields(Complex* norms);

  RightHandSide right_hand_side_;
  std::unique_ptr<CollisionStep> collisions_;
  double time_step_ = 0;  // that they were made for
  Buffer<Complex> field_norms_;
  Buffer<Complex> norms_;  // of the step under way
  Buffer<Complex> norm_log_;
  Buffer<int> norms_logged_;
  int queued_steps_ = 0;
};

}  // namespace larmor
