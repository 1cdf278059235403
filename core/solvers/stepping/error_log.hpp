#pragma once

#include <vector>

#include "runtime/device/buffer.hpp"
#include "runtime/parallel/communicator.hpp"

namespace larmor {

// Two relative estimates of one step's error.
struct StepError {
  double fields;       // against a quadratic extrapolation of the last three steps
  double integration;  // the Runge-Kutta method's own
  double state_size;   // Σ|h|, to which that is relative
};

// Keeps the steps' errors on the device, so that steps can be queued without waiting for it. Every
// rank makes the same calls.
class ErrorLog {
 public:
  // The steps that the device has room for. After so many, the log waits for it.
  static constexpr int capacity = 256;

  ErrorLog(Device& device, Communicator ranks);

  // Where the step under way adds its sums, on the device.
  Complex* integration_norms() const { return norms_.data() + integration; }  // error + i·solution
  Complex* field_norms() const { return norms_.data() + fields; }             // error + i·fields
  Complex* state_norm() const { return norms_.data() + state; }               // Σ|h|

  void end_step();

  // Of the steps that have ended since the last call.
  std::vector<StepError> take();

 private:
  enum Norm { integration, fields, state, norms_per_step };

  void fetch();

  Device& device_;
  Communicator ranks_;
  Buffer<Complex> norms_;
  Buffer<Complex> log_;
  Buffer<int> log_size_;
  int steps_in_log_ = 0;
  std::vector<StepError> fetched_;
};

}  // namespace larmor
