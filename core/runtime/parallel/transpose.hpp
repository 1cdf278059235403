#pragma once

#include <functional>

#include "runtime/parallel/block.hpp"
#include "runtime/parallel/exchange.hpp"

namespace larmor {

// Copies the values that two blocks have in common from an array that holds one to an array that
// holds the other, or adds them. The arrays have one precision.
void copy_overlap(Device& device, const Block& from, StatePointer source, const Block& to,
                  StatePointer target, bool add = false);

// Moves an array from one division among a communicator's ranks to another: an all-to-all.
class Transpose {
 public:
  // The block that each rank holds.
  using Division = std::function<Block(int rank)>;

  Transpose(Team& team, Device& device, Route route);

  // `outgoing` and `incoming` are scratch, as large as this rank's two blocks. `source` is free as
  // soon as this returns, even to be the target.
  void start(const Division& from, const Division& to, StatePointer source, StatePointer outgoing,
             StatePointer incoming);
  void finish(StatePointer target, bool add = false);

 private:
  Device& device_;
  Exchange exchange_;
  Block target_block_;
  std::vector<std::pair<Block, StatePointer>> pieces_;
};

}  // namespace larmor
