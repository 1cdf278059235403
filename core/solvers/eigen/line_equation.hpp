#pragma once

#include <functional>

#include "equation/right_hand_side.hpp"
#include "solvers/eigen/line/line_fields.hpp"

namespace larmor {

// L in ∂h/∂t = L·h. It is the very operator that time stepping uses, so the approximations
// elsewhere in this folder can cost time but cannot change an eigenvalue.
class LineEquation {
 public:
  // The space must hold the whole of one toroidal mode, in double precision.
  explicit LineEquation(const PhaseSpace& space)
      : field_solver_(space), terms_(space, field_solver_, TermChoice::all()) {}

  // The result comes from h's pool.
  Distribution apply(const Distribution& h) {
    Distribution slope = h.pool().take();
    terms_.apply(h.data(), slope.data());
    return slope;
  }

 private:
  FieldSolver field_solver_;
  RightHandSide terms_;
};

// All that an iteration needs of L, or of its adjoint.
struct ShiftedOperator {
  using Map = std::function<Distribution(const Distribution&)>;

  const LineFields& fields;
  double shift;  // σ
  Map apply;     // L
  Map inverse;   // near (σ − L)⁻¹
};

}  // namespace larmor
