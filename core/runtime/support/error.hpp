#pragma once

#include <stdexcept>

namespace larmor {

// The solver's exit statuses. Scripts rely on these numbers.
enum class ExitStatus {
  finished = 0,
  internal_error = 1,
  bad_input = 2,
  numerical_failure = 3,
  no_resources = 4,
  stopped = 75
};

// A failure with a message for the user: what went wrong and, where known, what to try.
class Error : public std::runtime_error {
 public:
  Error(ExitStatus status, const std::string& message) : runtime_error(message), status_(status) {}
  ExitStatus status() const { return status_; }

 private:
  ExitStatus status_;
};

struct InputError : Error {
  explicit InputError(const std::string& message) : Error(ExitStatus::bad_input, message) {}
};

struct NumericalError : Error {
  explicit NumericalError(const std::string& message)
      : Error(ExitStatus::numerical_failure, message) {}
};

// Not enough memory or disk, or no usable device.
struct ResourceError : Error {
  explicit ResourceError(const std::string& message) : Error(ExitStatus::no_resources, message) {}
};

}  // namespace larmor
