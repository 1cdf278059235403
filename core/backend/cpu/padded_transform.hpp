#pragma once

#include <type_traits>

#include "backend/cpu/simd_lanes.hpp"
#include "equation/nonlinear/transform_plan.hpp"

namespace larmor {

// Fourier transforms of one signal in each SIMD lane, whose modes −reach ≤ k < reach are padded
// with zeros to a length of 3·reach. The padding is never stored, added or computed.
//
// The pass next to real space is the caller's, who fuses it with other work: a small_transform of
// each block of consecutive values in the line. Real space is in a scrambled order.
class PaddedTransform {
 public:
  using Value = SimdLanes::Value;

  explicit PaddedTransform(int min_reach);

  int length() const { return length_; }
  int reach() const { return length_ / 3; }

  // `modes` points at k = 0.
  void begin_to_real_space(const Value* modes, Value* line) const;
  void finish_to_modes(Value* line, Value* modes) const;

  // Calls action(std::integral_constant) with the size of the blocks, a multiple of SIMD's width.
  template <class Action>
  void with_block_size(Action action) const {
    if (block_size_ == 4) return action(std::integral_constant<int, 4>{});
    action(std::integral_constant<int, 8>{});
  }

 private:
  struct Pass {
    int radix;
    int span;
    std::vector<Complex> twiddles;  // [position within the span][leg − 1]
  };

  int length_;
  int block_size_;
  std::vector<Pass> passes_;  // from the modes' side
};

}  // namespace larmor
