#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <bit>
#include <cstring>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "backend/cuda/command_bytes.hpp"
#include "backend/cuda/cuda_check.hpp"
#include "backend/cuda/graph_cache.hpp"
#include "backend/cuda/shared_gpu.hpp"
#include "backend/cuda/time_stamps.hpp"

namespace larmor {

// The GPU's stream of work, and its clock.
//
// Commands are held back until the step ends or the host needs a result. A series of commands that
// comes again goes to the GPU as one graph, so callers need not say what repeats. Where cases share
// the GPU, a series goes in a convoy instead, if all its commands can.
class CudaQueue {
 public:
  using Stamp = Offset;

  CudaQueue();
  CudaQueue(const CudaQueue&) = delete;
  CudaQueue& operator=(const CudaQueue&) = delete;
  ~CudaQueue();

  // Does several commands of one type at once, given where their bytes are.
  using Together = void (*)(cudaStream_t, std::span<const char* const>);

  // command(stream) must do the same whenever its bytes are the same, and not wait.
  template <class Command>
  void push(const Command& command, Together together = nullptr) {
    const Submit start = [](cudaStream_t stream, const char* held) {
      std::array<char, sizeof(Command)> bytes;
      std::memcpy(bytes.data(), held, bytes.size());
      std::bit_cast<Command>(bytes)(stream);
      return held + bytes.size();
    };
    push_stamps();
    append_bytes(command, held_bytes_);
    hold({start, together, sizeof command});
  }

  // At the end of a step: starts the commands that are held, unless a convoy would be too short.
  void end_step();

  // For work that cannot be held. Everything pushed so far is in it.
  cudaStream_t stream();

  // The same for work that does not repeat, before which a graph or a convoy would gain nothing.
  cudaStream_t stream_as_it_is();

  void wait();

  // In order with the queue's work. Freeing does not wait for the other cases of a shared GPU.
  void* allocate(std::size_t bytes);
  void release(void* memory) noexcept;

  // The host's memory may be used as soon as these return.
  void upload(void* to, const void* from, std::size_t bytes);
  void download(void* to, const void* from, std::size_t bytes);

  bool is_shared() const { return shared_ != nullptr; }

  // For good: messages must overlap the work that was queued before them.
  void stop_holding();

  // The time at which the GPU gets to this point. Asking does not wait.
  Stamp stamp();

  // For the next command to take. They get a kernel of their own if it does not ask.
  TimeStamps stamps_due();

  // May wait for `later`. Stamps before it cannot be asked for again.
  double seconds_between(Stamp earlier, Stamp later);

 private:
  using Submit = const char* (*)(cudaStream_t, const char*);  // returns the command's end

  struct Kind {
    Submit start;
    Together together;
    std::size_t size;
  };

  void hold(Kind kind);
  void submit();
  void start_held();
  void drop_held();
  void go_in_convoy(std::string_view kinds);
  void synchronize();
  void push_stamps();
  void collect_stamps();

  OwnedStream stream_ = create_stream();
  SharedGpu* shared_ = SharedGpu::get();
  std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)> finished_{nullptr, cudaEventDestroy};
  char* mailbox_ = nullptr;
  bool holds_ = true;
  bool is_busy_ = false;  // the stream may have unfinished work
  std::vector<Kind> held_;
  std::string held_bytes_;
  GraphCache graphs_;

  unsigned long long* log_;
  int n_due_ = 0;     // asked for, and in no command yet
  int n_logged_ = 0;  // in commands since the log was last read
  Stamp first_collected_ = 0;
  std::deque<unsigned long long> collected_;
};

}  // namespace larmor
