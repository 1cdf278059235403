#include "runtime/support/memo.hpp"

#include <gtest/gtest.h>

namespace larmor {
namespace {

TEST(Memo, ComputesAgainOnlyWhatItHadNoRoomToKeep) {
  Memo<int> memo(4);
  int calls = 0;
  const auto get = [&](const char* key) { return memo.get(key, [&] { return ++calls; }); };
  EXPECT_EQ(get("aa"), 1);
  EXPECT_EQ(get("bb"), 2);
  EXPECT_EQ(get("aa"), 1);
  EXPECT_EQ(get("c"), 3);
  EXPECT_EQ(get("bb"), 2);
  EXPECT_EQ(get("aa"), 4);
  EXPECT_EQ(get("too long"), 5);
  EXPECT_EQ(get("too long"), 6);
}

}  // namespace
}  // namespace larmor
