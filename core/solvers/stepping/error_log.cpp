#include "solvers/stepping/error_log.hpp"

#include <utility>

#include "solvers/stepping/step_kernels.hpp"

namespace larmor {
namespace {

// A state that is exactly zero has no error.
double ratio(double error, double size) { return error == 0 ? 0 : error / size; }

}  // namespace

ErrorLog::ErrorLog(Device& device, Communicator ranks)
    : device_(device),
      ranks_(std::move(ranks)),
      norms_(device, norms_per_step),
      log_(device, std::size_t{capacity} * norms_per_step),
      log_size_(device, 1) {}

void ErrorLog::end_step() {
  if (steps_in_log_ == capacity) fetch();
  device_.launch(LogNorms{norms_per_step, norms_.data(), log_.data(), log_size_.data()});
  ++steps_in_log_;
}

std::vector<StepError> ErrorLog::take() {
  fetch();
  return std::exchange(fetched_, {});
}

void ErrorLog::fetch() {
  std::vector<Complex> log = log_.download(0, std::size_t{norms_per_step} * steps_in_log_);
  // Every velocity rank has the fields, which multiplies their error and their size alike.
  ranks_.sum(log);
  for (std::size_t first = 0; first < log.size(); first += norms_per_step) {
    const Complex* norms = &log[first];
    fetched_.push_back({ratio(norms[fields].re, norms[fields].im),
                        ratio(norms[integration].re, norms[state].re), norms[state].re});
  }
  log_size_.zero();
  steps_in_log_ = 0;
}

}  // namespace larmor
