#pragma once

#include <vector>

#include "problem/input/parameters.hpp"

namespace larmor {

// How an adaptive method chooses its sub-steps.
struct StepControl {
  double growth_exponents[2];
  double max_growth;
  double carry_over;             // of the last proposal, into the next step
  bool plans_from_last_substep;  // rather than from that proposal
};

// An explicit Runge-Kutta method with an embedded error estimate.
struct Tableau {
  std::vector<std::vector<double>> stages;  // a, from the second stage on
  std::vector<double> solution;             // b
  std::vector<double> error;
  bool adaptive;
  StepControl control;

  // A step of y′ = λ·y multiplies y by this polynomial in λ·Δt. The highest power comes first.
  std::vector<double> stability_polynomial() const;
};

Tableau tableau_of(Integrator integrator);

// A method of third order that is stable for 1.36 times as long as RK4 near the imaginary axis, for
// 1.25 times the work and in as many registers.
Tableau five_stage_tableau();

}  // namespace larmor
