#pragma once

#include <memory>

#include "equation/nonlinear/bracket.hpp"

namespace larmor {

std::unique_ptr<Bracket> make_cpu_bracket(const BracketShape& shape);

}  // namespace larmor
