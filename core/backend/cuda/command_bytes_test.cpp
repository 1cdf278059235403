#include "backend/cuda/command_bytes.hpp"

#include <gtest/gtest.h>

#include <cstring>

#include "equation/state/stage_update.hpp"

namespace larmor {
namespace {

std::string bytes_of_update(int litter, int n_velocities) {
  ApplyStageUpdate kernel;
  std::memset(static_cast<void*>(&kernel), 0, sizeof kernel);
  kernel.n_velocities = n_velocities;
  char* padding = reinterpret_cast<char*>(&kernel.update.is_last) + 1;
  std::memset(padding, litter, reinterpret_cast<char*>(kernel.update.sources) - padding);
  std::string bytes;
  append_bytes(kernel, bytes);
  return bytes;
}

TEST(CudaQueue, TellsCommandsApartByTheirValuesAlone) {
  EXPECT_EQ(bytes_of_update(0x00, 4), bytes_of_update(0x5A, 4));
  EXPECT_NE(bytes_of_update(0x00, 4), bytes_of_update(0x00, 6));
}

TEST(CudaQueue, KeepsEveryValueOfACommand) {
  ApplyStageUpdate kernel;
  std::memset(static_cast<void*>(&kernel), 1, sizeof kernel);
  std::string expected(sizeof kernel, 1);
  const auto clear = [&](const auto& after, const auto& before) {
    const auto* start = reinterpret_cast<const char*>(&kernel);
    std::fill(expected.data() + (reinterpret_cast<const char*>(&after + 1) - start),
              expected.data() + (reinterpret_cast<const char*>(&before) - start), 0);
  };
  clear(kernel.space.n_pairs, kernel.space.pairs);
  clear(kernel.update.is_last, kernel.update.sources);
  std::string bytes;
  append_bytes(kernel, bytes);
  EXPECT_EQ(bytes, expected);
}

}  // namespace
}  // namespace larmor
