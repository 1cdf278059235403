#pragma once

#include <array>
#include <numeric>
#include <string_view>

namespace larmor {

// What a step's time is split into. The Runge-Kutta update is fused into the last term evaluated,
// so it counts as `nonlinear` where there is a bracket and as `linear` where not.
enum class Phase { linear, nonlinear, fields, collisions, shear, output, checkpoint };

inline constexpr std::array<std::string_view, 7> phase_names = {
    "linear", "nonlinear", "fields", "collisions", "shear", "output", "checkpoint"};

struct PhaseTimes {
  std::array<double, phase_names.size()> seconds{};
  std::array<double, phase_names.size()> communication{};  // the part of those spent waiting

  double& operator[](Phase phase) { return seconds[static_cast<int>(phase)]; }
  double operator[](Phase phase) const { return seconds[static_cast<int>(phase)]; }

  PhaseTimes& operator+=(const PhaseTimes& other) {
    for (std::size_t i = 0; i < seconds.size(); ++i) {
      seconds[i] += other.seconds[i];
      communication[i] += other.communication[i];
    }
    return *this;
  }

  double total() const { return std::accumulate(seconds.begin(), seconds.end(), 0.0); }
  double total_communication() const {
    return std::accumulate(communication.begin(), communication.end(), 0.0);
  }
};

}  // namespace larmor
