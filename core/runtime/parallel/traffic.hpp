#pragma once

#include <array>
#include <string_view>

namespace larmor {

// The kinds of message in a time step. Those of output and control are few, and are not counted.
enum class Route { moments, collision_transpose, pitch_neighbours, bracket_transpose };

struct RouteName {
  std::string_view communicator;
  std::string_view operation;
};

inline constexpr std::array<RouteName, 4> route_names = {{{"velocity", "all_reduce"},
                                                          {"velocity", "all_to_all"},
                                                          {"velocity", "all_gather"},
                                                          {"toroidal", "all_to_all"}}};

// Bytes sent. They are doubles to be summed with times, and exact up to 9 petabytes.
struct Traffic {
  std::array<double, route_names.size()> on_node{};
  std::array<double, route_names.size()> off_node{};

  void add(Route route, bool is_on_node, double bytes) {
    (is_on_node ? on_node : off_node)[static_cast<int>(route)] += bytes;
  }

  Traffic& operator+=(const Traffic& other) {
    for (std::size_t i = 0; i < route_names.size(); ++i) {
      on_node[i] += other.on_node[i];
      off_node[i] += other.off_node[i];
    }
    return *this;
  }

  double total_on_node() const { return sum_of(on_node); }
  double total_off_node() const { return sum_of(off_node); }
  double total() const { return total_on_node() + total_off_node(); }

 private:
  static double sum_of(const std::array<double, route_names.size()>& bytes) {
    double sum = 0;
    for (const double share : bytes) sum += share;
    return sum;
  }
};

}  // namespace larmor
