#include "solvers/eigen/line_equation.hpp"

namespace larmor {

LineEquation::LineEquation(const PhaseSpace& space)
    : line(space.model),
      fields(space.model, line),
      field_solver_(space),
      terms_(space, field_solver_, TermChoice::all()),
      h_(space.device, space.state_size()),
      slope_(space.device, space.state_size()) {}

Distribution LineEquation::apply(const Distribution& h) {
  h_.upload(line.unfold(h));
  terms_.apply({h_.data(), Precision::float64}, {slope_.data(), Precision::float64});
  return line.fold(slope_.download());
}

}  // namespace larmor
