#pragma once

#include <atomic>
#include <exception>

namespace larmor {

// body(i) for i < count on all threads. An exception, which may not leave an OpenMP loop, skips
// what is left and is thrown after it.
template <class Body>
void parallel_for(int count, Body body) {
  std::exception_ptr failure;
  std::atomic<bool> has_failed = false;
#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < count; ++i) {
    try {
      if (!has_failed) body(i);
    } catch (...) {
      has_failed = true;
#pragma omp critical
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace larmor
