#include "runtime/support/stop_signal.hpp"

#include <atomic>
#include <csignal>
#include <vector>

namespace larmor {
namespace {

// Any thread may get the signal.
std::atomic<bool> requested = false;

void request_stop(int /*signal*/) { requested = true; }

// nohup starts a program with SIGHUP ignored, and it must stay so.
std::vector<int> stop_signals() {
  struct sigaction hangup {};
  sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler == SIG_IGN) return {SIGTERM, SIGUSR1, SIGINT};
  return {SIGTERM, SIGUSR1, SIGINT, SIGHUP};
}

}  // namespace

void listen_for_stop() {
  for (const int number : stop_signals()) {
    struct sigaction action {};
    action.sa_handler = request_stop;
    action.sa_flags = static_cast<int>(SA_RESTART | (number == SIGINT ? SA_RESETHAND : 0));
    sigaction(number, &action, nullptr);
  }
  // A file size limit then fails the write, as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
  // Ctrl-C also ends whatever reads the console through a pipe, before the checkpoint is written.
  std::signal(SIGPIPE, SIG_IGN);
}

void stop_listening() {
  for (const int number : stop_signals()) std::signal(number, SIG_DFL);
  if (requested) std::raise(SIGTERM);
}

bool stop_requested() { return requested; }

}  // namespace larmor
