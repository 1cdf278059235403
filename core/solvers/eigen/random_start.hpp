#pragma once

#include "solvers/eigen/line/line_fields.hpp"

namespace larmor {

// A distribution that holds a fair share of every growing mode, and is the same at each call.
Distribution random_start(const LineFields& fields);

}  // namespace larmor
