#include "run/shared_memory.hpp"

#include <gtest/gtest.h>

namespace larmor {
namespace {

bool takes_at_once(SharedMemory& memory, MemoryNeed need) {
  return memory.take(need, [] { return true; });
}

TEST(SharedMemory, CasesWaitForEitherKindOfMemory) {
  SharedMemory memory(gpu_host_bytes + 100);
  Machine gpu{.gpu = true, .memory = gpu_context_bytes + 10};
  memory.disregard_cases(gpu);
  ASSERT_TRUE(takes_at_once(memory, {6, 50}));
  EXPECT_FALSE(takes_at_once(memory, {5, 1}));
  EXPECT_FALSE(takes_at_once(memory, {1, 51}));
  ASSERT_TRUE(takes_at_once(memory, {4, 50}));

  Machine busy{.gpu = true, .memory = gpu_context_bytes};
  memory.disregard_cases(busy);
  EXPECT_EQ(busy.memory, gpu.memory);

  memory.give_back({6, 50});
  EXPECT_TRUE(takes_at_once(memory, {5, 1}));
}

TEST(SharedMemory, ACaseThatIsAloneNeverWaits) {
  SharedMemory memory(100);
  EXPECT_TRUE(takes_at_once(memory, {0, 101}));
}

}  // namespace
}  // namespace larmor
