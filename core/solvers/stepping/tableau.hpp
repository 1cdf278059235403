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
};

Tableau tableau_of(Integrator integrator);

}  // namespace larmor
