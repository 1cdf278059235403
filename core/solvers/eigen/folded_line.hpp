#pragma once

#include <complex>
#include <vector>

#include "problem/model/model.hpp"

namespace larmor {

using Amplitude = std::complex<double>;

// A distribution of one toroidal mode on the host, as [shell][place][ξ]. A shell is one energy of
// one species.
using Distribution = std::vector<Amplitude>;

// The points of one toroidal mode, in an order that makes streaming block tridiagonal. Twist and
// shift closes the field line into a ring. Taking points from its two ends in turn keeps every
// neighbour within twice the stencil's reach, which is a block.
class FoldedLine {
 public:
  struct Place {
    int theta;
    int p;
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

  int block_places() const { return 2 * reach; }
  int n_blocks() const { return (n_places() + block_places() - 1) / block_places(); }
  int block_start(int block) const { return std::min(block * block_places(), n_places()); }

  int shell_size() const { return n_places() * n_xi; }
  int size() const { return n_shells * shell_size(); }
  int index(int shell, int place_index) const { return shell * shell_size() + place_index * n_xi; }

  // visit(index, velocity, place) for each entry of a Distribution, in order.
  template <class Visitor>
  void for_each(Visitor visit) const {
    for (int shell = 0, i = 0; shell < n_shells; ++shell) {
      for (int q = 0; q < n_places(); ++q) {
        for (int xi = 0; xi < n_xi; ++xi) visit(i++, shell * n_xi + xi, q);
      }
    }
  }

  // To and from the order of the state, [velocity][θ][p].
  template <class Value>
  std::vector<Value> unfold(const std::vector<Value>& values) const {
    std::vector<Value> state(values.size());
    for_each(
        [&](int i, int velocity, int q) { state[velocity * n_places() + points_[q]] = values[i]; });
    return state;
  }
  template <class Value>
  std::vector<Value> fold(const std::vector<Value>& state) const {
    std::vector<Value> values(state.size());
    for_each(
        [&](int i, int velocity, int q) { values[i] = state[velocity * n_places() + points_[q]]; });
    return values;
  }

  const int reach;  // of the stencil
  const int n_shells;
  const int n_xi;

 private:
  std::vector<Place> places_;
  std::vector<int> points_;  // of the places
  std::vector<Neighbour> neighbours_;
};

}  // namespace larmor
