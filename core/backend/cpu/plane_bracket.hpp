#pragma once

#include "backend/cpu/padded_transform.hpp"
#include "equation/nonlinear/bracket.hpp"

namespace larmor {

// One thread's bracket of one velocity pair at one θ, which stays in that thread's cache.
//
// With + and − for the sign of ξ, the SIMD lanes hold
//
//   in step 1   h₊ χ₊ h₋ χ₋
//   in step 2   h, or χ, at two x:   x₊ x′₊ x₋ x′₋
//   in step 3   the bracket at two n:   n₊ n′₊ n₋ n′₋
//
// so that going from one to the next takes only the cheapest shuffles. Step 2 takes a tile of four
// x at a time, and returns two of them as the real part and two as the imaginary.
//
// Vector stores bound it, so radices 9 and 12, interleaved complex numbers and prefetching gain
// nothing.
class PlaneBracket {
 public:
  struct Place {
    int pair_in_batch;
    int theta;
  };

  explicit PlaneBracket(const BracketShape& shape);

  // Returns the update's norms.
  Complex advance(const BracketTask& task, Place place);

 private:
  using Value = SimdLanes::Value;

  // Lines of modes, each addressed from its k = 0. The modes beyond the grid's start as zeros.
  class Lines {
   public:
    Lines(int count, int reach)
        : reach_(reach), values_(static_cast<std::size_t>(count) * pitch()) {}

    // Odd, so that one mode of all lines does not crowd into a few of the cache's sets.
    Offset pitch() const { return 2 * reach_ + 1; }
    Value* operator[](int line) { return &values_[line * pitch() + reach_]; }

   private:
    int reach_;
    std::vector<Value> values_;
  };

  void transform_along_x(const Value* modes, int n, double imaginary_factor);
  void multiply_along_y(int tile);
  void return_along_x(int first_n);

  PaddedTransform x_;
  PaddedTransform y_;
  Lines derivatives_;  // of one n, for rows n and −n
  Lines columns_;      // h and χ of each two x, along n; then a tile's products, in its first
  Lines brackets_;     // of two n, along p
  std::vector<Value> lines_;
};

}  // namespace larmor
