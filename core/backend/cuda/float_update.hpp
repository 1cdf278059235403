#pragma once

#include "equation/state/stage_update.hpp"

namespace larmor {

// Lanes with which a StageUpdate computes in floats. Widening and rounding every value takes a GPU
// longer than the arithmetic does. The compiler cancels the pairs of casts here.
template <class Lane>
struct InFloats {
  using Real = float;
  using Value = ComplexOf<float>;
  static constexpr int width = 1;

  static LARMOR_INLINE Value load(StatePointer address) {
    return complex_cast<float>(Lane::load(address));
  }
  static LARMOR_INLINE void store(StatePointer address, const Value& z) {
    Lane::store(address, complex_cast<double>(z));
  }

  // The squares of floats overflow and underflow.
  static LARMOR_INLINE float abs(const Value& z) { return hypotf(z.re, z.im); }
};

// The same update with weights that floats hold, if they are below 2 in size. Rounding their
// running sum keeps their total: ⅓ and ⅔ rounded apart would make h grow by 3·10⁻⁸ at every step.
LARMOR_INLINE StageUpdate with_float_weights(StageUpdate update) {
  constexpr double spacing = 0x1p-23;
  for (StageUpdate::Combination& combination : update.combinations) {
    double exact = 0;
    double rounded = 0;
    for (double& weight : combination.of_source) {
      exact += weight;
      weight = spacing * rint(exact / spacing) - rounded;
      rounded += weight;
    }
  }
  return update;
}

}  // namespace larmor
