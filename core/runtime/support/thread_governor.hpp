#pragma once

namespace larmor {

// Chooses how many threads to use. Where other programs have the cores, a loop waits for the
// scheduler to run each of its threads, which takes hundreds of times as long as a short loop's
// work. So the threads are halved while such waits take most of the time, and tried again now and
// then. No result depends on their number.
class ThreadGovernor {
 public:
  static ThreadGovernor& of_this_thread();

  int threads(int most) const;

  // A loop of so many threads took this long, of which `stalled` was beyond its slowest one's work.
  void record(int used, double seconds, double stalled);

 private:
  static constexpr double least_patience = 0.1;

  int halvings_ = 0;
  double seconds_ = 0;
  double stalled_ = 0;
  double calm_ = 0;  // since the last change
  double patience_ = least_patience;
};

}  // namespace larmor
