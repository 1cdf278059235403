#pragma once

#include "equation/state/decomposition.hpp"
#include "runtime/device/buffer.hpp"
#include "runtime/parallel/exchange.hpp"

namespace larmor {

// Sums arrays over velocity ranks, in place: each share goes to its adder, and comes back summed.
// So every rank gets the same bits, and sends less than twice the arrays' size.
class AllReduce {
 public:
  AllReduce(Team& team, Device& device);

  void start(Complex* buffer, std::vector<SharedSum> sums);

  // Waits for the round of messages under way, and starts the next if there is one.
  void advance();

  void finish();

 private:
  enum class Round { none, scatter, gather };

  Device& device_;
  Exchange exchange_;
  Buffer<Complex> received_;
  Complex* buffer_ = nullptr;
  std::vector<SharedSum> sums_;
  Round round_ = Round::none;
};

}  // namespace larmor
