#pragma once

#include <string>

#include "runtime/support/error.hpp"

namespace larmor {

inline void check_lapack(int status, const std::string& what) {
  if (status != 0) throw NumericalError(what + " (LAPACK status " + std::to_string(status) + ")");
}

}  // namespace larmor
