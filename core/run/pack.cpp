#include <omp.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <list>

#include "backend/devices.hpp"
#include "files/output/console.hpp"
#include "run/case_pool.hpp"
#include "run/commands.hpp"
#include "run/turn.hpp"

namespace larmor {
namespace {

using PackClock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds request_period{50};

// On a GPU a point passes RESTART_STEP many times a second, and the disk would set the pace.
constexpr double least_checkpoint_seconds = 10;

// A thread cannot be killed, so a case that will not stop takes the process with it.
constexpr std::chrono::seconds kill_patience{30};

// The runs that lose their process are started again by whoever offered their turns.
[[noreturn]] void abandon_pack(const std::string& why) {
  Console(true).failed(why);
  std::_Exit(static_cast<int>(ExitStatus::no_resources));
}

// The directories that standard input names, each ended by a null.
class DirectoryFeed {
 public:
  bool is_open() const { return is_open_; }

  // Those that have come, after a wait of at most request_period.
  std::vector<std::string> next() {
    pollfd input{is_open_ ? STDIN_FILENO : -1, POLLIN, 0};
    if (poll(&input, 1, request_period.count()) <= 0) return {};
    std::array<char, 4096> bytes{};
    const ssize_t count = read(STDIN_FILENO, bytes.data(), bytes.size());
    is_open_ = count > 0;
    std::vector<std::string> names;
    for (ssize_t i = 0; i < count; ++i) {
      if (bytes[i] == '\0') {
        names.push_back(std::exchange(partial_, {}));
      } else {
        partial_ += bytes[i];
      }
    }
    return names;
  }

 private:
  bool is_open_ = true;
  std::string partial_;
};

class Pack {
 public:
  Pack(const Options& options, const FlagReader& with_flag)
      : options_(options),
        with_flag_(with_flag),
        pool_(options.at_once.value_or(most_at_once), omp_get_max_threads()) {}

  bool is_idle() { return pool_.is_idle(); }

  void add(const std::filesystem::path& directory) {
    const Turn turn(directory, options_.pack);
    {
      const std::lock_guard lock(mutex_);
      const auto is_here = [&](const Running& own) { return own.turn.directory() == directory; };
      // As after Kueue has suspended a pod and admitted it again.
      if (std::ranges::none_of(running_, is_here)) turn.conclude("its solver was lost");
    }
    turn.accept();
    pool_.add([this, turn] {
      try {
        if (!stop_requested()) serve(turn);
      } catch (const std::exception& error) {
        abandon_pack(error.what());
      }
    });
  }

  void pass_on_requests() {
    const PackClock::time_point now = PackClock::now();
    if (now < next_look_) return;
    next_look_ = now + request_period / 2;
    const std::lock_guard lock(mutex_);
    for (Running& own : running_) {
      const Turn::Request request = own.turn.request();
      if (request != Turn::Request::none) own.is_stopping = true;
      if (request != Turn::Request::kill) own.deadline = now + kill_patience;
      if (now > own.deadline) abandon_pack(own.turn.directory().string() + " does not stop");
    }
  }

 private:
  struct Running {
    explicit Running(Turn begun) : turn(std::move(begun)) {}
    Turn turn;
    std::atomic<bool> is_stopping = false;
    PackClock::time_point deadline = PackClock::now() + kill_patience;
  };

  void serve(const Turn& turn) {
    std::unique_lock lock(mutex_);
    const auto own = running_.emplace(running_.end(), turn);
    if (!turn.begin()) {
      running_.erase(own);
      return;
    }
    lock.unlock();
    Options options = with_flag_(options_, turn.argument());
    options.directory = turn.directory();
    options.least_checkpoint_seconds = least_checkpoint_seconds;
    const ExitStatus status =
        pool_.solve_case(options, [&] { return own->is_stopping || stop_requested(); });
    lock.lock();
    turn.conclude(words_for(status));
    running_.erase(own);
    lock.unlock();
    tell_of_end(turn.directory(), words_for(status));
    // After some faults a GPU does nothing more for this process, and then this throws.
    if (status == ExitStatus::no_resources) choose_device(options.backend).device->wait();
  }

  const Options& options_;
  const FlagReader& with_flag_;
  std::mutex mutex_;
  std::list<Running> running_;
  PackClock::time_point next_look_;
  CasePool pool_;  // last, since its threads use the rest
};

}  // namespace

ExitStatus serve_pack(const Options& options, const FlagReader& with_flag) {
  Pack pack(options, with_flag);
  try {
    for (DirectoryFeed feed; (feed.is_open() && !stop_requested()) || !pack.is_idle();) {
      for (const std::string& directory : feed.next()) pack.add(directory);
      pack.pass_on_requests();
    }
  } catch (const Error& error) {
    abandon_pack(error.what());
  }
  return stop_requested() ? ExitStatus::stopped : ExitStatus::finished;
}

}  // namespace larmor
