#pragma once

#include <exception>

namespace larmor {

// body(i) for i < count on all threads. An exception, which may not leave an OpenMP loop, is thrown
// after it.
template <class Body>
void parallel_for(int count, Body body) {
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < count; ++i) {
    try {
      body(i);
    } catch (...) {
#pragma omp critical
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace larmor
