#pragma once

#include "files/checkpoint/checksum.hpp"
#include "files/checkpoint/restart_header.hpp"
#include "files/record/run_record.hpp"
#include "runtime/parallel/communicator.hpp"

namespace larmor {

// A checkpoint of another run, whose records have yet to be read.
struct SavedState {
  // The part that every rank needs.
  struct Contents {
    Parameters parameters;  // that made it, as a deck with PROFILE_MODEL=1 gives them
    RestartHeader header;
    std::optional<Checksum> checksum;
  };

  std::filesystem::path file;
  Contents contents;
  double time = 0;
};

struct SavedStates {
  std::string solver;
  std::vector<SavedState> states;   // newest first
  std::vector<std::string> damage;  // of those that are newer
};

// What another directory offers a nonlinear run to start from. It is only read, and may have a
// solver running. Throws InputError if that is nothing.
SavedStates find_saved_states(const std::filesystem::path& directory);

// Throws InputError, with the directory and the reason.
[[noreturn]] void refuse_origin(const std::filesystem::path& directory, std::string_view reason);
[[noreturn]] void refuse_damaged_origin(const std::filesystem::path& directory,
                                        const std::vector<std::string>& damage);

// Repeats `attempt`, which returns whether it met no damage, for as long as the cause may be a
// solver that was replacing the directory's checkpoint. All ranks call this, and agree.
void repeat_while_replaced(const Communicator& ranks, const std::filesystem::path& directory,
                           const std::function<bool()>& attempt);

}  // namespace larmor
