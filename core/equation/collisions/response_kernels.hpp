#pragma once

#include "equation/collisions/row_window.hpp"

namespace larmor {

// A response is −M⁻¹ times a column of U. It is real, so a distribution holds two.

// responses = y
struct KeepResponses {
  PhaseSpaceView space;
  RowWindow window;
  const Complex* y;
  Complex* responses;

  Extent extent() const { return {space.n_radial, window.n_rows, space.n_pairs}; }

  LARMOR_INLINE void operator()(OneLane lanes, int p, int row_in_window, int pair) const {
    const int row = window.first_row + row_in_window;
    space.store(lanes, responses, pair, row * space.n_radial + p,
                window.load(lanes, y, pair, row, p));
  }
};

// y −= M⁻¹·U·amplitudes
struct AddResponses {
  PhaseSpaceView space;
  RowWindow window;
  int rank;
  const Complex* responses;   // [term / 2][velocity][point]
  const Complex* amplitudes;  // [term][point]
  Complex* y;

  Extent extent() const { return {space.n_radial, window.n_rows, space.n_pairs}; }

  template <class Lanes>
  LARMOR_INLINE void operator()(Lanes lanes, int p, int row_in_window, int pair) const {
    using Value = typename Lanes::Value;
    const int row = window.first_row + row_in_window;
    const Contiguous<Lanes> read{row * space.n_radial + p};
    Both<Value> sum = window.load(lanes, y, pair, row, p);
    for (int term = 0; term < rank; term += 2) {
      const Value first = read(space.slice(amplitudes, term));
      const Value second = term + 1 < rank ? read(space.slice(amplitudes, term + 1)) : Value{};
      const int index = term / 2 * space.n_pairs + pair;
      if (pair + 1 < space.n_pairs) {
        Lanes::prefetch(space.slice(responses, 2 * index + 2) + read.index);
        Lanes::prefetch(space.slice(responses, 2 * index + 3) + read.index);
      }
      const auto two = space.distribution(read, responses, index);
      sum.plus += two.plus.re * first + two.plus.im * second;
      sum.minus += two.minus.re * first + two.minus.im * second;
    }
    window.store(lanes, y, pair, row, p, sum);
  }
};

}  // namespace larmor
