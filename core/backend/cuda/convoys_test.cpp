#include "backend/cuda/convoys.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>

namespace larmor {
namespace {

struct Traveller {
  std::string_view kinds;
  int trips = 0;
  int failures = 0;
};

TEST(Convoys, RunsEachSeriesOnceAndOnlyWithItsOwnKind) {
  constexpr int at_once = 2;
  constexpr std::size_t most_members = 3;
  constexpr int trips = 50;
  Convoys convoys(at_once, most_members);
  std::atomic<int> running = 0;
  std::atomic<int> shared_trips = 0;
  std::vector<Traveller> travellers(18);
  const auto travel = [&](Traveller& self) {
    const auto run = [&](const std::vector<const char*>& arguments) {
      EXPECT_LE(++running, at_once);
      EXPECT_LE(arguments.size(), most_members);
      shared_trips += arguments.size() > 1 ? 1 : 0;
      for (const char* argument : arguments) {
        auto* member = reinterpret_cast<Traveller*>(const_cast<char*>(argument));
        EXPECT_EQ(member->kinds, self.kinds);
        ++member->trips;
      }
      std::this_thread::sleep_for(std::chrono::microseconds(100));
      --running;
      if (self.kinds == "broken") throw std::runtime_error("broken");
    };
    for (int trip = 1; trip <= trips; ++trip) {
      try {
        convoys.join(self.kinds, reinterpret_cast<const char*>(&self), run);
      } catch (const std::runtime_error&) {
        ++self.failures;
      }
      EXPECT_EQ(self.trips, trip);
    }
  };
  std::vector<std::jthread> threads;
  for (Traveller& traveller : travellers) {
    traveller.kinds = std::array{"one", "other", "broken"}[threads.size() % 3];
    threads.emplace_back(travel, std::ref(traveller));
  }
  threads.clear();
  for (const Traveller& traveller : travellers) {
    EXPECT_EQ(traveller.failures, traveller.kinds == "broken" ? trips : 0);
  }
  EXPECT_GT(shared_trips, 0);
}

}  // namespace
}  // namespace larmor
