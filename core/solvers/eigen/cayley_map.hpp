#pragma once

#include "solvers/eigen/line_equation.hpp"

namespace larmor {

// T = σ·(σ − L)⁻¹, to a tolerance. 2T − I is a Crank-Nicolson step of length 2/σ, which makes a
// mode larger if and only if it grows, whatever its frequency. That is why the shift is real.
class CayleyMap {
 public:
  CayleyMap(ShiftedOperator equation, double tolerance)
      : equation_(std::move(equation)), shift_(equation_.shift), tolerance_(tolerance) {}

  // Throws NumericalError if the tolerance is out of reach.
  Distribution apply(const Distribution& h);

  // Between the eigenvalues of L and those of T.
  Amplitude value_of(Amplitude rate) const { return shift_ / (shift_ - rate); }
  Amplitude rate_of(Amplitude value) const { return shift_ * (1.0 - 1.0 / value); }
  double error_of(Amplitude value, double residual) const {
    return residual * shift_ / std::norm(value);
  }

  static constexpr int most_corrections = 80;

 private:
  Distribution corrected(Distribution estimate);

  ShiftedOperator equation_;
  double shift_;
  double tolerance_;
  int calls_ = 0;
  bool needs_correction_ = false;
};

}  // namespace larmor
