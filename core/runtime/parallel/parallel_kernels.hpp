#pragma once

#include "runtime/device/lanes.hpp"

namespace larmor {

// Copies or adds a box of one four-dimensional array into another.
struct CopyBox {
  struct Strides {
    Offset slice;
    int theta;
    int toroidal;
  };

  int n_slices;
  int n_theta;
  int n_toroidal;
  int n_radial;
  StatePointer from;
  Strides from_strides;
  StatePointer to;
  Strides to_strides;
  bool add;

  Extent extent() const { return {n_radial, n_theta * n_toroidal, n_slices}; }
  Precision precision() const { return to.precision(); }

  template <class Lanes>
  LARMOR_INLINE void operator()(Lanes /*lanes*/, int p, int row, int slice) const {
    const auto place = [&](const Strides& strides) {
      return slice * strides.slice + row / n_toroidal * strides.theta +
             row % n_toroidal * strides.toroidal + p;
    };
    auto value = Lanes::load(from + place(from_strides));
    if (add) value += Lanes::load(to + place(to_strides));
    Lanes::store(to + place(to_strides), value);
  }
};

// total += each of the consecutive parts, in order.
struct AddParts {
  int count;
  int n_parts;
  const Complex* parts;
  Complex* total;

  Extent extent() const { return {count, 1, 1}; }

  template <class Lanes>
  LARMOR_INLINE void operator()(Lanes /*lanes*/, int i, int /*y*/, int /*z*/) const {
    auto sum = Lanes::load(total + i);
    for (Offset part = 0; part < n_parts; ++part) sum += Lanes::load(parts + part * count + i);
    Lanes::store(total + i, sum);
  }
};

}  // namespace larmor
