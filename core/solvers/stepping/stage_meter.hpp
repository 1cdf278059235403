#pragma once

#include "equation/state/phase_space.hpp"
#include "solvers/stepping/tableau.hpp"

namespace larmor {

// Finds the fastest wave that a step of Runge-Kutta has met, from the fields of its stages. For
// their states u and the Jacobian J,
//
//     f(u₂) − f(u₁) = J·(u₂ − u₁),
//
// and the two sides' sizes give a rate. A wave that the step is too long for soon outweighs all
// else in them, while it is still far too weak to matter.
//
// No tracer foresees such waves. They ride on the turbulence's own gradients, and can be a fifth
// faster than the flow.
class StageMeter {
 public:
  static constexpr int values_per_field = 2;
  static constexpr int last_stage = 3;  // that it records

  explicit StageMeter(const PhaseSpace& space);

  // For each stage up to last_stage, in turn. Each of the method's first stages must come from the
  // slope before alone.
  void record(const Tableau& method, int stage, const Complex* fields);

  // That rate times the step's length, after last_stage. Every rank calls this, and gets the same.
  double phase_per_step();

 private:
  const PhaseSpace& space_;
  Buffer<double> weights_;
  Buffer<Complex> of_states_;
  Buffer<Complex> of_slopes_;
  Buffer<Complex> norms_;  // [field]
};

}  // namespace larmor
