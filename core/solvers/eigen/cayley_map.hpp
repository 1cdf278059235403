#pragma once

#include "solvers/eigen/line_equation.hpp"
#include "solvers/eigen/shifted_inverse.hpp"

namespace larmor {

// T = σ·(σ − L)⁻¹, to a tolerance. 2T − I is a Crank-Nicolson step of length 2/σ, which makes a
// mode larger if and only if it grows, whatever its frequency. That is why the shift is real.
class CayleyMap {
 public:
  CayleyMap(LineEquation& equation, const ShiftedInverse& inverse, double shift, double tolerance)
      : equation_(equation), inverse_(inverse), shift_(shift), tolerance_(tolerance) {}

  // Throws NumericalError if the tolerance is out of reach.
  Distribution apply(const Distribution& h);

  // Between the eigenvalues of L and those of T.
  Amplitude value_of(Amplitude rate) const { return shift_ / (shift_ - rate); }
  Amplitude rate_of(Amplitude value) const { return shift_ * (1.0 - 1.0 / value); }

  static constexpr int most_corrections = 80;

 private:
  Distribution corrected(const Distribution& estimate);

  LineEquation& equation_;
  const ShiftedInverse& inverse_;
  double shift_;
  double tolerance_;
  int calls_ = 0;
  bool needs_correction_ = false;
};

}  // namespace larmor
