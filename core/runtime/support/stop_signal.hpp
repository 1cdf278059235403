#pragma once

namespace larmor {

// From here on SIGTERM, SIGUSR1, SIGINT and SIGHUP ask for a stop. A second SIGINT ends the
// process.
void listen_for_stop();

// For work that has nothing to save: the signals end the process, even one that came earlier.
void stop_listening();

bool stop_requested();

}  // namespace larmor
