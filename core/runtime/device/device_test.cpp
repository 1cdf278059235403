#include <gtest/gtest.h>

#include "runtime/support/error.hpp"
#include "testing/rig.hpp"

namespace larmor::testing {
namespace {

TEST(Device, AccumulatesShortAndLongSegments) {
  for (const auto& [count, segments] :
       {std::pair(1, 1), std::pair(37, 5), std::pair(100003, 1), std::pair(9001, 3)}) {
    const Numbers values = random_numbers(count * segments, 1);
    Numbers expected = random_numbers(segments, 2);
    const Buffer<Complex> totals = to_device(expected);
    for (std::size_t i = 0; i < values.size(); ++i) expected[i / count] += values[i];
    test_device().accumulate(to_device(values).data(), count, segments, totals.data());
    EXPECT_LT(relative_error(to_host(totals), expected), 1e-12) << count;
  }
}

// Narrow products and wide ones, with rows and columns left over from every shape of tile.
TEST(Device, MultipliesMatricesAndTouchesNothingElse) {
  constexpr int count = 3;
  for (const int size : {2, 6, 16, 70}) {
    for (const int columns : {2, 8, 10, 12, 16, 22, 32, 64, 66, 1030}) {
      const int stride = columns + 2;
      const int pitch = count * stride;
      const auto random_reals = [](int length, int seed) {
        std::vector<double> values;
        for (const Number z : random_numbers(length, seed)) values.push_back(z.real());
        return values;
      };
      const std::vector<double> a = random_reals(count * size * size, 1);
      const std::vector<double> b = random_reals(size * pitch, 2);
      const std::vector<double> before = random_reals(size * pitch, 3);
      const Buffer<double> left(test_device(), a);
      const Buffer<double> right(test_device(), b);
      const Buffer<double> out(test_device(), before);
      test_device().multiply({count, size, columns, left.data(), size * size, right.data(),
                              out.data(), pitch, stride});

      Numbers expected(before.begin(), before.end());
      for (int i = 0; i < size * pitch; ++i) {
        if (i % stride >= columns) continue;
        const double* row = &a[(i % pitch / stride * size + i / pitch) * size];
        expected[i] = 0;
        for (int k = 0; k < size; ++k) expected[i] += row[k] * b[k * pitch + i % pitch];
      }
      const std::vector<double> after = out.download();
      EXPECT_LT(relative_error({after.begin(), after.end()}, expected), 1e-14)
          << size << " by " << columns;
    }
  }
}

TEST(Device, ReportsEachStepOnceWithOnlyItsOwnPhases) {
  Device& device = test_device();
  device.end_step();
  device.finished_steps();
  Buffer<Complex> work(device, 1 << 20);
  for (const Phase phase : {Phase::linear, Phase::collisions}) {
    device.begin_phase(phase);
    work.zero();
    device.end_step();
  }
  device.begin_phase(Phase::fields);
  const std::vector<PhaseTimes> steps = device.finished_steps();
  ASSERT_EQ(steps.size(), 2);
  EXPECT_GT(steps[0].total(), 0);
  EXPECT_EQ(steps[0][Phase::linear], steps[0].total());
  EXPECT_EQ(steps[1][Phase::collisions], steps[1].total());
  EXPECT_TRUE(device.finished_steps().empty());
}

// A GPU replays what repeats. Here the arguments go round, and then keep changing.
TEST(Device, RepeatedStepsEachDoTheirOwnWork) {
  Device& device = test_device();
  const Numbers values = random_numbers(100, 1);
  const Buffer<Complex> input = to_device(values);
  const Buffer<Complex> totals(device, 5);
  Numbers expected(totals.size());
  for (int step = 0; step < 60; ++step) {
    const int first = step < 20 ? step % 3 : step;
    device.begin_phase(Phase::fields);
    for (int i = 0; i < std::ssize(expected); ++i) {
      device.accumulate(input.data() + first + i, 1, 1, totals.data() + i);
      expected[i] += values[first + i];
    }
    device.end_step();
  }
  EXPECT_LT(relative_error(to_host(totals), expected), 1e-14);
  EXPECT_GE(device.finished_steps().size(), 60);
}

TEST(Device, RefusesAnImpossibleAllocationAndGoesOn) {
  EXPECT_THROW(Buffer<char>(test_device(), std::size_t{1} << 60), ResourceError);
  EXPECT_EQ(Buffer<int>(test_device(), 3).download(), std::vector<int>(3));
}

}  // namespace
}  // namespace larmor::testing
