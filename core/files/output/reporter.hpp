#pragma once

#include "files/output/console.hpp"
#include "files/output/event_log.hpp"

namespace larmor {

// The two places that are told of an attempt's progress.
struct Reporter {
  EventLog& events;
  Console& console;

  void notice(bool warning, const std::string& message) const {
    events.notice(warning, message);
    console.notice(warning, message);
  }
};

}  // namespace larmor
