#include "runtime/support/thread_governor.hpp"

#include <algorithm>

namespace larmor {

ThreadGovernor& ThreadGovernor::of_this_thread() {
  thread_local ThreadGovernor governor;
  return governor;
}

int ThreadGovernor::threads(int most) const { return std::max(most >> halvings_, 1); }

void ThreadGovernor::record(int used, double seconds, double stalled) {
  // A few of the scheduler's time slices. A trial that fails loses about this much.
  constexpr double window = 0.02;
  constexpr double most_patience = 3;
  seconds_ += seconds;
  stalled_ += used > 1 ? stalled : 0;
  if (seconds_ < window) return;

  if (stalled_ > seconds_ / 3) {
    patience_ = calm_ < patience_ ? std::min(2 * patience_, most_patience) : least_patience;
    ++halvings_;
    calm_ = 0;
  } else if ((calm_ += seconds_) > patience_ && halvings_ > 0) {
    --halvings_;
    calm_ = 0;
  }
  seconds_ = stalled_ = 0;
}

}  // namespace larmor
