#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "backend/backend.hpp"

namespace larmor {

// The part of a device that turns time stamps into each step's time by phase. A Clock has a type
// Stamp, now(), and seconds_between(earlier, later), which may wait for `later` and retires
// `earlier`.
template <class Clock>
class TimedDevice : public Backend {
 public:
  explicit TimedDevice(Clock clock) : clock_(std::move(clock)) {}

  void begin_phase(Phase phase) final {
    if (is_timing() && (marks_.empty() || marks_.back().phase != phase))
      marks_.push_back({phase, false, clock_.now()});
  }

  void set_communicating(bool communicating) final {
    if (!marks_.empty() && marks_.back().phase)
      marks_.push_back({marks_.back().phase, communicating, clock_.now()});
  }

  // A step lasts until this call; the gap to the next step's first phase belongs to that phase.
  void end_step() final {
    if (is_timing()) marks_.push_back({std::nullopt, false, clock_.now()});
    submit();
  }

  std::vector<PhaseTimes> finished_steps() final {
    std::size_t last_end = 0;
    for (std::size_t i = 0; i < marks_.size(); ++i) {
      if (!marks_[i].phase) last_end = i;
    }
    std::vector<PhaseTimes> steps;
    PhaseTimes times;
    for (std::size_t i = 0; i < last_end; ++i) {
      const Mark& next = marks_[i + 1];
      const Phase phase = marks_[i].phase.value_or(next.phase.value_or(Phase::output));
      const double seconds = clock_.seconds_between(marks_[i].stamp, next.stamp);
      times[phase] += seconds;
      if (marks_[i].communicating) times.communication[static_cast<int>(phase)] += seconds;
      if (!next.phase) steps.push_back(std::exchange(times, {}));
    }
    marks_.erase(marks_.begin(), marks_.begin() + last_end);
    return steps;
  }

 protected:
  // Starts any work that the device has been holding back.
  virtual void submit() {}

 private:
  struct Mark {
    std::optional<Phase> phase;  // empty at the end of a step
    bool communicating;
    typename Clock::Stamp stamp;
  };

  Clock clock_;
  std::vector<Mark> marks_;
};

}  // namespace larmor
