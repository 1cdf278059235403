#pragma once

#include <optional>
#include <string>
#include <vector>

#include "files/checkpoint/sidecar.hpp"
#include "files/checkpoint/store.hpp"
#include "files/checkpoint/tag.hpp"
#include "runtime/parallel/communicator.hpp"

namespace larmor {

// A checkpoint whose headers and sizes are sound. Its records have yet to be read.
struct Candidate {
  bool is_previous = false;
  RestartHeader header{};
  bool has_known_layout = true;
  std::optional<Tag> tag;          // none for a warm start
  std::optional<Sidecar> sidecar;  // none for CGYRO's
  bool needs_rewriting = false;
};

// What a run directory offers to start from.
struct Survey {
  std::vector<Candidate> candidates;  // newest first
  std::vector<std::string> damage;    // of the checkpoints that are newer than those

  bool is_fresh_start() const { return candidates.empty() && damage.empty(); }

  const Candidate* newest() const { return candidates.empty() ? nullptr : candidates.data(); }

  // Throws InputError, with the damage and what to do.
  [[noreturn]] void refuse() const;
};

// One process does this, and it changes nothing. Throws InputError if a grid is given, and the
// checkpoint's is another.
Survey find_checkpoints(const CheckpointStore& store, const std::optional<GridShape>& grid);

// The same for a run's own directory. It also throws if there are checkpoints but none can be used.
Survey survey_checkpoints(const CheckpointStore& store, const GridShape& grid);

// Gives every rank the root's survey, so that all act on one view of the directory.
void broadcast(Survey& survey, const Communicator& ranks);

}  // namespace larmor
