#pragma once

#include <mpi.h>

#include "runtime/parallel/communicator.hpp"

namespace larmor {

// Not freed: freeing is collective, so it would hang a rank that fails alone. MPI_Finalize does it.
struct Communicator::Handle {
  MPI_Comm comm;
};

}  // namespace larmor
