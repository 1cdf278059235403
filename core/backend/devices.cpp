#include "backend/devices.hpp"

#include "runtime/support/error.hpp"

namespace larmor {

#ifndef LARMOR_WITH_CUDA
std::unique_ptr<Device> make_cuda_device(NodeShare /*share*/) {
  throw ResourceError("this build has no CUDA back end");
}
#endif

ChosenDevice choose_device(const std::string& backend, NodeShare share) {
  if (backend == "cpu") return {make_cpu_device(share), ""};
  try {
    return {make_cuda_device(share), ""};
  } catch (const ResourceError& error) {
    if (backend == "cuda") throw;
    return {make_cpu_device(share), error.what()};
  }
}

}  // namespace larmor
