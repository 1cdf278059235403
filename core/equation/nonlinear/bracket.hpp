#pragma once

#include "equation/nonlinear/bracket_task.hpp"
#include "runtime/device/device.hpp"

namespace larmor {

struct BracketShape {
  int n_radial;
  int n_toroidal;
  int n_theta;
  int n_field;
  int max_pairs;                             // in a batch
  Precision precision = Precision::float64;  // of the tasks' arrays
  int most_sources = StageUpdate::capacity;  // of their updates

  // The shortest transforms that let no alias into a kept mode. Longer ones give the same answer.
  int min_x_length() const { return 3 * n_radial / 2; }
  int min_y_length() const { return 3 * n_toroidal - 2; }
};

// The dealiased nonlinear term, fused with the Runge-Kutta update. Both back ends take three steps
// for each velocity pair and θ:
//
//  1. Transform (i·p ∓ n)·h and (i·p ∓ n)·χ along x. These are rows +n and, conjugated, −n of
//     ∂x + i·∂y. Only the rows that are not padding are transformed.
//  2. Transform along y, multiply, and transform back, with the pair's two real products as one
//     complex signal.
//  3. Separate the two, transform back along x, and truncate.
//
// The transforms work in place and leave real space in a scrambled order, which a product ignores.
class Bracket {
 public:
  virtual ~Bracket() = default;

  // At the last stage, adds the update's norms to *norms, which is on the device.
  virtual void advance(const BracketTask& task, Complex* norms) = 0;
};

// Each back end has its own.
std::unique_ptr<Bracket> make_bracket(Device& device, const BracketShape& shape);

}  // namespace larmor
