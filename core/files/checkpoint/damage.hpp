#pragma once

#include "runtime/support/error.hpp"

namespace larmor {

// A checkpoint's file is not what was written, so an earlier checkpoint should be tried.
struct Damage : InputError {
  using InputError::InputError;
};

}  // namespace larmor
