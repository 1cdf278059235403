#pragma once

#include <vector>

#include "problem/model/model.hpp"
#include "runtime/device/complex.hpp"

namespace larmor {

// ω + iγ of one toroidal mode, where φ ∝ exp(−iωt + γt).
struct Frequency {
  Complex value;
  double spread;   // how much it differs from point to point, relative to |value|
  bool underflow;  // φ is too small everywhere to have a frequency
};

// From φ at two consecutive steps, weighted by |φ|.
Frequency measure_frequency(const Model& model, int n, const std::vector<Complex>& phi,
                            const std::vector<Complex>& last_phi);

}  // namespace larmor
