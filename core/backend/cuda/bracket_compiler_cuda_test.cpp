#include <gtest/gtest.h>

#include <string_view>

#include "backend/cuda/bracket_compiler.hpp"
#include "runtime/support/error.hpp"

namespace larmor {
namespace {

constexpr GpuLimits hopper{90, 227 * 1024, 132};

TEST(CudaCompile, BracketCompilesForSmallOddAndLargeGrids) {
  for (const BracketShape shape :
       {BracketShape{1, 2, 1, 1, 1}, BracketShape{15, 5, 1, 3, 1}, BracketShape{512, 64, 1, 2, 1},
        BracketShape{1344, 192, 1, 2, 1}, BracketShape{250, 20, 1, 2, 1, Precision::float32}}) {
    const std::vector<char> code = compile_bracket(plan_bracket(shape, hopper), hopper);
    EXPECT_NE(std::string_view(code.data(), code.size()).find(bracket_kernel_name),
              std::string_view::npos);
  }
}

TEST(CudaCompile, PlansAreLongEnoughButNotWastefulAndFitABlock) {
  for (int size = 32; size <= 4000; size += 1 + size / 20) {
    const BracketShape shape{size, size / 4, 1, 1, 1};
    const BracketLayout layout = plan_bracket(shape, hopper);
    EXPECT_GE(layout.x.length(), shape.min_x_length());
    EXPECT_GE(layout.y.length(), shape.min_y_length());
    EXPECT_LE(layout.x.length(), 1.25 * shape.min_x_length()) << size;
    EXPECT_LE(layout.y.length(), 1.25 * shape.min_y_length()) << size;
    EXPECT_LE(layout.threads, 1024);
    EXPECT_GE(layout.threads, layout.y.columns * layout.y.length() / layout.y.last_radix());
    EXPECT_EQ(layout.threads % layout.y.columns, 0);
  }
}

TEST(CudaCompile, RefusesATransformBeyondSharedMemory) {
  EXPECT_THROW(plan_bracket({8192, 8, 1, 1, 1}, hopper), ResourceError);
}

}  // namespace
}  // namespace larmor
