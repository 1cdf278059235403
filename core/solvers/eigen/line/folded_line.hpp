#pragma once

#include <complex>
#include <vector>

#include "problem/model/model.hpp"

namespace larmor {

using Amplitude = std::complex<double>;

// The points of one toroidal mode, in an order that makes streaming block tridiagonal. Twist and
// shift closes the field line into a ring. Taking points from its two ends in turn keeps every
// neighbour within twice the stencil's reach, which is a block.
class FoldedLine {
 public:
  struct Place {
    int theta;
    int p;
    int point;  // in the state's order
  };

  // The point so many steps further along the line, whose values come with this phase.
  struct Neighbour {
    int place;
    Amplitude phase;
  };

  explicit FoldedLine(const Model& model);

  int n_places() const { return static_cast<int>(places_.size()); }
  const Place& place(int index) const { return places_[index]; }
  const Neighbour& neighbour(int index, int steps) const {
    return neighbours_[index * (2 * reach + 1) + reach + steps];
  }

  const int reach;  // of the stencil

 private:
  std::vector<Place> places_;
  std::vector<Neighbour> neighbours_;
};

}  // namespace larmor
