#pragma once

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>

#include "runtime/support/thread_governor.hpp"

namespace larmor {

// body(thread, threads) on each of at most so many threads, and on fewer while the machine is busy.
template <class Body>
void on_threads(int most, const Body& body) {
  most = std::min(most, omp_get_max_threads());
  if (most <= 1 || omp_in_parallel() != 0) return body(0, 1);
  ThreadGovernor& governor = ThreadGovernor::of_this_thread();
  const int threads = std::min(most, governor.threads(omp_get_max_threads()));
  const double began = omp_get_wtime();
  double longest = 0;
#pragma omp parallel num_threads(threads) reduction(max : longest)
  {
    const double start = omp_get_wtime();
    body(omp_get_thread_num(), omp_get_num_threads());
    longest = omp_get_wtime() - start;
  }
  const double seconds = omp_get_wtime() - began;
  governor.record(threads, seconds, seconds - longest);
}

// body(i) for i < count on all threads. An exception, which may not leave an OpenMP loop, skips
// what is left and is thrown after it.
template <class Body>
void parallel_for(int count, Body body) {
  std::exception_ptr failure;
  std::atomic<bool> has_failed = false;
  std::atomic<int> next = 0;
  on_threads(count > 1 ? omp_get_max_threads() : 1, [&](int /*thread*/, int /*threads*/) {
    try {
      for (int i = next++; i < count && !has_failed; i = next++) body(i);
    } catch (...) {
      if (!has_failed.exchange(true)) failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace larmor
