#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "runtime/device/phase.hpp"
#include "runtime/device/state_pointer.hpp"

namespace larmor {

// c[i] = a[i]·b[i] for i < count. Matrices are row-major; a[i] is square, of order `size`.
struct MatrixProducts {
  int count;
  int size;
  int columns;
  const double* a;
  Offset a_stride;  // between matrices
  const double* b;
  double* c;
  Offset pitch;   // between rows of b, and of c
  Offset stride;  // between matrices of b, and of c
};

// How messages leave and enter a GPU without holding up the kernels that are queued behind them.
class DevicePort {
 public:
  virtual ~DevicePort() = default;

  // Waits for the work that was queued before the mark, and for no more.
  virtual void mark_ready() = 0;
  virtual void wait_until_ready() = 0;

  // Pinned, and valid until the next call.
  virtual char* host_buffer(Offset bytes) = 0;

  // Between host and device, either way, beside the queue.
  virtual void copy(char* to, const char* from, Offset bytes) = 0;
  virtual void wait_for_copies() = 0;
};

// Where the state lives and the kernels run. Work is queued in order and may finish later; only
// wait(), download() and finished_steps() wait for it.
class Device {
 public:
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  virtual std::string backend() const = 0;
  virtual std::string description() const = 0;
  virtual std::size_t available_bytes() const = 0;

  // The most memory this process has been seen to hold on the device, libraries included.
  virtual std::size_t peak_bytes() const = 0;

  // How many threads a kernel needs to keep the device busy.
  virtual int concurrency() const = 0;

  // How much scratch space one batch of velocities should use.
  virtual std::size_t batch_bytes() const = 0;

  // How much scratch space stays in cache through a series of kernels. A GPU's would be too little
  // to keep it busy, so it has no limit.
  virtual std::size_t window_bytes() const { return std::numeric_limits<std::size_t>::max(); }

  // Zero-filled. Throws ResourceError.
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;
  virtual void zero(void* memory, std::size_t bytes) = 0;
  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;

  virtual void wait() = 0;

  // Exists only for the kernels of backend/kernel_list.hpp: a program that launches any other does
  // not link.
  template <class Kernel>
  void launch(const Kernel& kernel);

  virtual void multiply(const MatrixProducts& products) = 0;

  // Independent sets of products, all of one shape.
  virtual void multiply_each(const std::vector<MatrixProducts>& sets) {
    for (const MatrixProducts& products : sets) multiply(products);
  }

  // totals[s] += the sum of values[s·count] to values[(s + 1)·count − 1], in a fixed order.
  virtual void accumulate(StatePointer values, Offset count, int segments, Complex* totals) = 0;

  // Null if the device's memory is the host's and its work is never queued.
  virtual std::unique_ptr<DevicePort> open_port() = 0;

  // Time from here to the next mark counts towards this phase. Marks do not wait for the device.
  virtual void begin_phase(Phase phase) = 0;
  virtual void end_step() = 0;

  // Time in which the device is idle between these counts as the phase's communication.
  virtual void set_communicating(bool communicating) = 0;

  // The times of the steps that have ended since the last call.
  virtual std::vector<PhaseTimes> finished_steps() = 0;

  // Called before any mark, this makes all of them do nothing, so that their cost can be measured.
  void stop_timing() { is_timing_ = false; }
  bool is_timing() const { return is_timing_; }

 private:
  friend class Backend;  // the only kind of device, so that launch() can rely on that
  Device() = default;

  bool is_timing_ = true;
};

}  // namespace larmor
