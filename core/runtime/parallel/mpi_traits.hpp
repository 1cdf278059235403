#pragma once

#include <string>

namespace larmor {

// How Open MPI has set itself up in this process.
struct MpiTraits {
  // Open MPI 4 claims CUDA support if it was built with it, even where that is off, as
  // conda-forge's is.
  bool cuda_switched_off = true;

  // What carries messages between nodes. See Started.network in events.proto.
  std::string network = "unknown";
};

// MPI must have started. The first call takes a quarter of a second.
const MpiTraits& mpi_traits();

}  // namespace larmor
