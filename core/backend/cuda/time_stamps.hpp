#pragma once

#include "runtime/device/complex.hpp"

namespace larmor {

// Readings of the GPU's clock that a kernel takes as it starts. Unlike events they need no work of
// their own in the stream, and a graph that is replayed appends them rather than overwriting them.
struct TimeStamps {
  unsigned long long* log;  // how many there are, and then each in nanoseconds
  int count;

#ifdef __CUDACC__
  __device__ void take() const {
    if (count == 0) return;
    unsigned long long now = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    const unsigned long long first = 1 + log[0];
    for (int i = 0; i < count; ++i) log[first + i] = now;
    log[0] += count;
  }
#endif
};

}  // namespace larmor
