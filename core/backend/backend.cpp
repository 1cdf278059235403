#include "backend/backend.hpp"

namespace larmor {

template <class Kernel>
void Device::launch(const Kernel& kernel) {
  static_cast<Backend&>(*this).launch_any(&kernel);
}

#define LARMOR_INSTANTIATE(Kernel) template void Device::launch(const Kernel&);
LARMOR_FOR_EACH_KERNEL(LARMOR_INSTANTIATE)

std::unique_ptr<Bracket> make_bracket(Device& device, const BracketShape& shape) {
  return static_cast<Backend&>(device).make_bracket(shape);
}

std::unique_ptr<FusedSolver> make_fused_solver(Device& device, const PhaseSpaceView& space) {
  return static_cast<Backend&>(device).make_fused_solver(space);
}

}  // namespace larmor
