#pragma once

#include "equation/linear/linear_terms.hpp"
#include "equation/nonlinear/lanczos.hpp"
#include "equation/nonlinear/transposed_bracket.hpp"

namespace larmor {

// Measures how fast the fastest particles' whole orbits turn a perturbation's phase: the largest
// eigenvalue of streaming, drifts, shear and the bracket together. Its tracer has no gyroradius and
// no dissipation, and makes no fields.
//
// The sum of those terms' own rates only bounds that. The flow is fastest in a few places, which
// the particles soon leave, so the sum would give away a quarter of the step.
class OrbitMeter {
 public:
  // About how many values it holds for each point.
  static constexpr int values_per_point = Lanczos::values_per_point + 14;

  // `most_sources` is that of the run's own bracket, so that a GPU need not compile another.
  OrbitMeter(const PhaseSpace& home, int most_sources);

  // In cs/a. Every rank calls these, the first with its fields, and gets the same.
  double rate(const Complex* fields);
  double rate_at_rest() { return rate(no_fields_.data()); }

 private:
  PhaseSpace tracer_;
  LinearTerms linear_;
  Buffer<Complex> no_fields_;  // and no upwind moments
  std::unique_ptr<Bracket> bracket_;
  std::optional<TransposedBracket> transposed_bracket_;
  Lanczos lanczos_;
};

}  // namespace larmor
