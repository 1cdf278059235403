#pragma once

#include <algorithm>

#include "runtime/device/complex.hpp"

namespace larmor {

// Consecutive indices.
struct Interval {
  int first = 0;
  int count = 0;

  int end() const { return first + count; }
  bool contains(int index) const { return index >= first && index < end(); }

  // Part `index` of `parts`, which differ in size by at most one, or several of them together.
  Interval share(int parts, int index) const { return shares(parts, {index, 1}); }
  Interval shares(int parts, Interval indices) const {
    const auto start = [&](Offset i) { return static_cast<int>(i * count / parts); };
    return {first + start(indices.first), start(indices.end()) - start(indices.first)};
  }

  // The parts, of `parts`, that hold the ends of `some` and all between. It must not be empty.
  Interval holders(int parts, Interval some) const {
    const auto holder = [&](Offset i) {
      return static_cast<int>(((i - first + 1) * parts - 1) / count);
    };
    return {holder(some.first), holder(some.end() - 1) + 1 - holder(some.first)};
  }

  // The smallest interval around this one that starts and ends on multiples of `size`.
  Interval widened(int size) const {
    const int start = first / size * size;
    return {start, (end() + size - 1) / size * size - start};
  }

  friend Interval operator&(Interval a, Interval b) {
    const int start = std::max(a.first, b.first);
    return {start, std::max(0, std::min(a.end(), b.end()) - start)};
  }
};

// Part of an array [slice][θ][n][p]. A slice is a velocity or a field.
struct Block {
  Interval slices;
  Interval theta;
  Interval toroidal;
  Interval radial;

  int n_points() const { return theta.count * toroidal.count * radial.count; }
  Offset size() const { return static_cast<Offset>(slices.count) * n_points(); }

  // A distribution's blocks hold both velocities of each pair.
  Interval pairs() const { return {slices.first / 2, slices.count / 2}; }

  Block with_slices(Interval other) const { return {other, theta, toroidal, radial}; }

  friend Block operator&(const Block& a, const Block& b) {
    return {a.slices & b.slices, a.theta & b.theta, a.toroidal & b.toroidal, a.radial & b.radial};
  }
};

}  // namespace larmor
