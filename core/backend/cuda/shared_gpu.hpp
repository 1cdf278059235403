#pragma once

#include <mutex>
#include <vector>

#include "backend/cuda/convoys.hpp"

namespace larmor {

// The most cases whose kernels are launched as one. Their arguments must fit in 32 kB.
inline constexpr int most_in_convoy = 16;

// What the cases of one process have in common on its GPU. Any thread may use it.
class SharedGpu {
 public:
  static constexpr std::size_t mailbox_bytes = 64;

  // Null, unless expect_many_cases() was called. The GPU must have been chosen.
  static SharedGpu* get();

  // Host memory that kernels can write, so that a convoy brings its own results back.
  char* take_mailbox();
  void give_back(char* mailbox);

  Convoys convoys;

 private:
  SharedGpu();

  std::mutex mutex_;
  std::vector<char*> mailboxes_;
};

}  // namespace larmor
