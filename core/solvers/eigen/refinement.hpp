#pragma once

#include "solvers/eigen/line_equation.hpp"

namespace larmor {

// L·h = rate·h, so that h ∝ exp(rate·t) and rate = γ − iω.
struct Eigenpair {
  Amplitude rate;
  double residual = HUGE_VAL;  // ‖L·h − rate·h‖/(|rate|·‖h‖), in the free energy
  std::vector<Amplitude> h;    // in the order of the state
};

// Turns estimates into eigenpairs of the true equation, by Davidson's method. They share one space,
// which has `room` for so many more vectors, so that no two can end on the same mode. It gives up
// at the first that does not reach the tolerance. `poll` is called at each iteration, and may
// throw.
void refine(const ShiftedOperator& equation, double tolerance, int room,
            const std::function<void()>& poll, std::vector<Eigenpair>& pairs);

}  // namespace larmor
