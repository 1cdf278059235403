#pragma once

#include <functional>
#include <memory>

#include "runtime/device/state_pointer.hpp"
#include "solvers/eigen/line_fields.hpp"

namespace larmor {

// An approximation to (σ − L)⁻¹, where ∂h/∂t = L·h and σ is real and positive:
//
//     (σ − L₀)⁻¹·EnergyCorrection.
//
// L₀ is L without what moves particles between energies, and without most of the collisions'
// restoring terms. It is inverted exactly: shell by shell, with a Schur complement for the moments
// that couple the shells. So the approximation is exact without those two parts of the collisions.
class ShiftedInverse {
 public:
  virtual ~ShiftedInverse() = default;

  virtual Distribution apply(Distribution h) const = 0;
};

// The factors are kept in this precision. `poll` is called often, on this thread, and may throw.
std::unique_ptr<ShiftedInverse> make_shifted_inverse(
    const LineFields& fields, double shift, Precision precision,
    const std::function<void()>& poll = [] {});

}  // namespace larmor
