#pragma once

#include "equation/state/phase_space_view.hpp"

namespace larmor {

// h(p) ← h(p + step) in one toroidal mode, with zero entering at the edge. `step` is ±1.
struct ShiftRadialModes {
  PhaseSpaceView space;
  int n;
  int step;
  StatePointer h;

  Extent extent() const { return {space.n_theta, 2 * space.n_pairs, 1}; }
  Precision precision() const { return h.precision(); }

  template <class Stored>
  LARMOR_INLINE void operator()(OneLaneOf<Stored> lane, int theta, int velocity, int /*z*/) const {
    const StatePointer row = space.slice(h, velocity) + space.row_start(theta, n);
    for (int i = 0; i < space.n_radial; ++i) {
      const int p = step > 0 ? i : space.n_radial - 1 - i;
      lane.store(row + p, lane.load_or_zero(row, p + step, space.n_radial));
    }
  }
};

// With h₁ = h(p = +1, n = 0), and the conjugate for p = −1:
//
//     average += newest_share·(h₁ − average),     removed = damping·average,     h₁ −= removed
struct DampZonalProfile {
  PhaseSpaceView space;
  double newest_share;  // of the running average
  double damping;       // rate × Δt
  Complex* average;     // [velocity][θ]
  StatePointer h;
  Complex* removed;  // [velocity][θ][p]

  Extent extent() const { return {space.n_theta, 2 * space.n_pairs, 1}; }
  Precision precision() const { return h.precision(); }

  template <class Stored>
  LARMOR_INLINE void operator()(OneLaneOf<Stored> lane, int theta, int velocity, int /*z*/) const {
    const int centre = space.n_radial / 2;
    const Offset line = static_cast<Offset>(velocity) * space.n_theta + theta;
    const StatePointer row = space.slice(h, velocity) + space.row_start(theta, 0);
    Complex* lost = removed + line * space.n_radial + centre;
    average[line] += newest_share * (lane.load(row + centre + 1) - average[line]);
    lost[1] = damping * average[line];
    lost[-1] = conj(lost[1]);
    for (int side = -1; side <= 1; side += 2) {
      lane.store(row + centre + side, lane.load(row + centre + side) - lost[side]);
    }
  }
};

}  // namespace larmor
