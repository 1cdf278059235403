#include "runtime/device/ceiling_kernels.hpp"

#include <gtest/gtest.h>

#include "testing/rig.hpp"

namespace larmor {
namespace {

// A ceiling is too high if its kernel does less than it counts.

TEST(CeilingKernels, EveryByteThatIsCountedMoves) {
  constexpr int rows = 3;
  const testing::Numbers values =
      testing::random_numbers(std::size_t{rows} * AddInPlace::row_length, 1);
  const Buffer<Complex> addends = testing::to_device(values);
  const Buffer<Complex> sums = testing::to_device(values);
  const AddInPlace kernel{rows, addends.data(), sums.data()};
  testing::test_device().launch(kernel);
  const testing::Numbers found = testing::to_host(sums);
  for (std::size_t i = 0; i < values.size(); ++i) ASSERT_EQ(found[i], 2.0 * values[i]);
  EXPECT_EQ(kernel.bytes(), 3 * sizeof(Complex) * values.size());
}

// With a factor of 1, each multiply-add raises a total by 1.
template <class Part>
void expect_the_counted_operations() {
  using Kernel = MultiplyAndAdd<Part>;
  Kernel kernel{3, 1, nullptr};
  const Buffer<Part> totals(testing::test_device(), kernel.n_totals());
  kernel.totals = totals.data();
  testing::test_device().launch(kernel);
  constexpr int at_start = Kernel::chains * (Kernel::chains - 1) / 2;
  double done = 0;
  for (const Part total : totals.download()) done += 2 * (total - at_start);
  EXPECT_EQ(done, kernel.operations());
}

TEST(CeilingKernels, EveryOperationThatIsCountedIsDone) {
  expect_the_counted_operations<double>();
  expect_the_counted_operations<float>();
}

}  // namespace
}  // namespace larmor
