#pragma once

#include <omp.h>

#include "runtime/device/complex.hpp"

namespace larmor {

// body(first, end) on each thread, for equal consecutive shares of [0, count). A thread has the
// same share in every call, so it finds its data in its own cache.
template <class Body>
void share_among_threads(Offset count, const Body& body) {
#pragma omp parallel if (count > 1)
  {
    const Offset first = count * omp_get_thread_num() / omp_get_num_threads();
    const Offset end = count * (omp_get_thread_num() + 1) / omp_get_num_threads();
    if (first < end) body(first, end);
  }
}

}  // namespace larmor
