#pragma once

#include <vector>

namespace larmor {

// A rank-one part of the field-particle operator: species `source` gives back to species `target`
// what the test-particle operator took. C(v, v′) = response(v)·F(v)·F(v′)·moment(v′)·n_source(θ),
// where F is the Bessel factor of its kind.
struct RestoringTerm {
  enum Kind {
    parallel_momentum,       // odd in ξ; F = J₀
    energy,                  // even; F = J₀
    perpendicular_momentum,  // even; F = (k⊥ρ/B)·2J₁(γ)/γ
    kinds
  };

  Kind kind;
  int target;
  int source;
  std::vector<double> response;  // over one species' velocities
  std::vector<double> moment;
};

}  // namespace larmor
