#include "equation/nonlinear/butterfly.hpp"

#include <gtest/gtest.h>

#include "runtime/support/math.hpp"
#include "testing/rig.hpp"

namespace larmor::testing {
namespace {

template <Direction Sign, int Size>
void expect_fourier_transform() {
  const Numbers input = random_numbers(Size, Size);
  Complex values[Size];
  Numbers expected(Size);
  for (int j = 0; j < Size; ++j) {
    values[j] = {input[j].real(), input[j].imag()};
    for (int k = 0; k < Size; ++k)
      expected[k] += input[j] * std::polar(1.0, Sign * 2 * pi * (j * k % Size) / Size);
  }
  small_transform<Sign>(values);
  Numbers actual;
  for (const Complex& value : values) actual.emplace_back(value.re, value.im);
  EXPECT_LT(relative_error(actual, expected), 2e-15) << Size;
}

template <int... Sizes>
void expect_both_directions() {
  (expect_fourier_transform<to_real_space, Sizes>(), ...);
  (expect_fourier_transform<to_modes, Sizes>(), ...);
}

TEST(Butterfly, EveryRadixIsAFourierTransform) {
  expect_both_directions<2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 15, 16>();
}

}  // namespace
}  // namespace larmor::testing
