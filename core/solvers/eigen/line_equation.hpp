#pragma once

#include "equation/right_hand_side.hpp"
#include "solvers/eigen/line_fields.hpp"

namespace larmor {

// L in ∂h/∂t = L·h, for a Distribution. It is the very operator that time stepping uses, so the
// approximations elsewhere in this folder can cost time but cannot change an eigenvalue.
class LineEquation {
 public:
  // The space must hold the whole of one toroidal mode, in double precision.
  explicit LineEquation(const PhaseSpace& space);

  Distribution apply(const Distribution& h);

  const FoldedLine line;
  const LineFields fields;

 private:
  FieldSolver field_solver_;
  RightHandSide terms_;
  Buffer<Amplitude> h_;
  Buffer<Amplitude> slope_;
};

}  // namespace larmor
