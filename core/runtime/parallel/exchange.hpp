#pragma once

#include <memory>
#include <vector>

#include "runtime/device/device.hpp"
#include "runtime/parallel/team.hpp"

namespace larmor {

// One round of messages between device arrays. Every collective of the time step is made of these,
// because Open MPI's non-blocking reductions do not take device memory, and so that each byte is
// counted where it is sent.
//
// Kernels that are queued between start() and finish() run while the messages travel, and must not
// touch their arrays. All ranks must start and finish their exchanges in the same order.
class Exchange {
 public:
  Exchange(Team& team, Device& device, Route route);
  Exchange(Exchange&& other) noexcept;
  ~Exchange();

  const Communicator& ranks() const { return ranks_; }

  // An empty message is dropped. Messages between two ranks match in order.
  void send(int peer, StatePointer values, Offset count);
  void receive(int peer, StatePointer values, Offset count);

  void start();

  // Does nothing if there is no round under way. The wait counts as communication time.
  void finish();

 private:
  struct Message {
    int peer;
    char* bytes;
    Offset count;
    bool outgoing;
  };
  struct Requests;

  void post(const std::vector<Message>& messages);
  void complete();
  void transfer_through_host();

  Team& team_;
  Device& device_;
  Route route_;
  const Communicator& ranks_;
  std::unique_ptr<DevicePort> port_;
  std::vector<Message> messages_;
  std::unique_ptr<Requests> requests_;
};

}  // namespace larmor
