#pragma once

#include <optional>
#include <string>

namespace larmor {

// What the environment says of how this process was started.

// Whether a launcher is waiting for it to start MPI.
bool has_launcher();

struct Launch {
  std::string variable;  // that gives the number of ranks
  int ranks;
  int rank;
};

// Empty if no known launcher says how many processes it started.
std::optional<Launch> find_launch();

}  // namespace larmor
