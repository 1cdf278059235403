#pragma once

#include "equation/state/phase_space_view.hpp"

namespace larmor {

// Consecutive rows of a block: whole θ, or some toroidal modes of one θ. A coupled step takes one
// window at a time through all its parts, in scratch arrays [velocity][point in the window]. They
// are double in either precision, since the field equation multiplies an error in density by 1/k⊥².
struct RowWindow {
  int first_row;
  int n_rows;
  int n_radial;

  LARMOR_INLINE int n_points() const { return n_rows * n_radial; }

  // Where a scratch array has a velocity's value at a row of the block.
  template <class T>
  LARMOR_INLINE T* at(T* scratch, int velocity, int row, int p) const {
    return scratch + static_cast<Offset>(velocity) * n_points() +
           ((row - first_row) * n_radial + p);
  }

  template <class Lanes>
  LARMOR_INLINE auto load(Lanes /*lanes*/, const Complex* scratch, int pair, int row, int p) const {
    return Both<typename Lanes::Value>{Lanes::load(at(scratch, 2 * pair, row, p)),
                                       Lanes::load(at(scratch, 2 * pair + 1, row, p))};
  }

  template <class Lanes>
  LARMOR_INLINE void store(Lanes /*lanes*/, Complex* scratch, int pair, int row, int p,
                           const Both<typename Lanes::Value>& value) const {
    Lanes::store(at(scratch, 2 * pair, row, p), value.plus);
    Lanes::store(at(scratch, 2 * pair + 1, row, p), value.minus);
  }
};

}  // namespace larmor
