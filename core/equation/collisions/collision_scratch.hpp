#pragma once

#include <vector>

#include "equation/collisions/row_window.hpp"
#include "equation/state/phase_space.hpp"

namespace larmor {

// The two work arrays of a coupled step, which borrow free registers.
struct CollisionScratch {
  Complex* source;
  Complex* spare;
  Offset size;  // of each

  static CollisionScratch in(const StateBuffer& first, const StateBuffer& second);
  static CollisionScratch in_halves_of(const StateBuffer& buffer);

  // The size that a register needs, to hold this block and to be scratch for it.
  static Offset register_size(const Block& block, Precision precision);

  // The block, in the largest windows that suit these arrays and the device.
  std::vector<RowWindow> windows(const PhaseSpace& space) const;
};

}  // namespace larmor
