#pragma once

#include <complex>
#include <map>

#include "answers/diagnostics/diagnostics.hpp"
#include "solvers/stepping/stepper.hpp"

namespace larmor {

// An eigenvalue has converged only if a shorter step would move it by less than this.
inline constexpr double most_step_error = 0.01;

// Finds how far a shorter time step would move a linear run's eigenvalues, by taking such steps
// from the present state for a short while. docs/answers.md gives the method. Every rank makes the
// same calls and gets the same results, and the state is left as it was found.
class StepTrial {
 public:
  struct Result {
    std::map<int, double> errors;  // by toroidal mode, relative to the eigenvalue
    int division = 1;              // of DELTA_T, for the shorter step
  };

  StepTrial(Model& model, Stepper& stepper, Diagnostics& diagnostics,
            std::function<bool()> should_stop);

  // Tries the modes whose frequency's spread is below `spread`, for at most the time `longest`.
  // Empty if it was asked to stop.
  std::optional<Result> run(double spread, double longest);

 private:
  using Eigenvalues = std::map<int, std::complex<double>>;

  // These fail if they are asked to stop.
  bool compare(int division, Result& result, Offset most_steps);
  std::optional<Eigenvalues> measure(int division);
  bool advance(Offset steps);
  void restore_state();

  Model& model_;
  Stepper& stepper_;
  Diagnostics& diagnostics_;
  const Communicator& ranks_;
  std::function<bool()> should_stop_;

  std::vector<Complex> state_;
  std::vector<double> drift_;
  double substep_ = 0;
  Eigenvalues found_;      // by the run itself
  Offset span_steps_ = 1;  // of DELTA_T
  Offset spans_ = 2;
};

}  // namespace larmor
