#pragma once

#include "backend/kernel_list.hpp"
#include "equation/collisions/fused_solver.hpp"
#include "equation/nonlinear/bracket.hpp"
#include "runtime/device/device.hpp"

namespace larmor {

// A device as the back ends see it: with the physics that each of them must implement.
class Backend : public Device {
 public:
  virtual void launch_any(AnyKernel kernel) = 0;
  virtual std::unique_ptr<Bracket> make_bracket(const BracketShape& shape) = 0;
  virtual std::unique_ptr<FusedSolver> make_fused_solver(const PhaseSpaceView& /*space*/) {
    return nullptr;
  }
};

}  // namespace larmor
