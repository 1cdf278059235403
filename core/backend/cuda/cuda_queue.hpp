#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <bit>
#include <cstring>
#include <deque>
#include <string>
#include <vector>

#include "backend/cuda/command_bytes.hpp"
#include "backend/cuda/cuda_check.hpp"
#include "backend/cuda/graph_cache.hpp"
#include "backend/cuda/time_stamps.hpp"

namespace larmor {

// The GPU's stream of work, and its clock.
//
// Commands are held back until the step ends or the host needs a result. A series of commands that
// comes again goes to the GPU as one graph, so callers need not say what repeats.
class CudaQueue {
 public:
  using Stamp = Offset;

  CudaQueue();
  CudaQueue(const CudaQueue&) = delete;
  CudaQueue& operator=(const CudaQueue&) = delete;
  ~CudaQueue() = default;

  // command(stream) must do the same whenever its bytes are the same, and not wait.
  template <class Command>
  void push(const Command& command) {
    const Submit start = [](cudaStream_t stream, const char* held) {
      std::array<char, sizeof(Command)> bytes;
      std::memcpy(bytes.data(), held, bytes.size());
      std::bit_cast<Command>(bytes)(stream);
      return held + bytes.size();
    };
    push_stamps();
    append_bytes(command, held_bytes_);
    hold(start);
  }

  // Starts the commands that are held.
  void submit();

  // For work that cannot be held. Everything pushed so far is in it.
  cudaStream_t stream();

  void wait();

  // For good: messages must overlap the work that was queued before them.
  void stop_holding();

  // After a graph's memory or code has been freed, its addresses may come to mean something else.
  void forget_graphs() noexcept;

  // The time at which the GPU gets to this point. Asking does not wait.
  Stamp stamp();

  // For the next command to take. They get a kernel of their own if it does not ask.
  TimeStamps stamps_due();

  // May wait for `later`. Stamps before it cannot be asked for again.
  double seconds_between(Stamp earlier, Stamp later);

 private:
  using Submit = const char* (*)(cudaStream_t, const char*);  // returns the command's end

  void hold(Submit start);
  void push_stamps();
  void collect_stamps();

  OwnedStream stream_ = create_stream();
  bool holds_ = true;
  std::vector<Submit> held_;
  std::string held_bytes_;
  GraphCache graphs_;

  std::unique_ptr<unsigned long long, decltype(&cudaFree)> log_{nullptr, cudaFree};
  int n_due_ = 0;     // asked for, and in no command yet
  int n_logged_ = 0;  // in commands since the log was last read
  Stamp first_collected_ = 0;
  std::deque<unsigned long long> collected_;
};

}  // namespace larmor
