#pragma once

#include "runtime/device/complex.hpp"
#include "runtime/support/parallel.hpp"

namespace larmor {

// body(first, end) on each thread, for equal consecutive shares of [0, count). A thread has the
// same share in every call, so it finds its data in its own cache.
template <class Body>
void share_among_threads(Offset count, const Body& body) {
  // OpenMP would end and restart its threads whenever a loop asked for another number.
  on_threads(count > 1 ? omp_get_max_threads() : 1, [&](int thread, int threads) {
    const Offset first = count * thread / threads;
    const Offset end = count * (thread + 1) / threads;
    if (first < end) body(first, end);
  });
}

}  // namespace larmor
