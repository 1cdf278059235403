#include "backend/cuda/cuda_queue.hpp"

#include <utility>

#include "backend/cuda/cuda_launch.hpp"

namespace larmor {
namespace {

constexpr int log_capacity = 1 << 14;

// A graph of fewer commands saves nothing, and with more the GPU should not wait for the rest.
constexpr std::size_t fewest_in_graph = 4;
constexpr std::size_t most_held = 128;

}  // namespace

CudaQueue::CudaQueue() {
  void* log = nullptr;
  check_cuda(cudaMalloc(&log, (1 + log_capacity) * sizeof *log_), "allocating memory");
  log_.reset(static_cast<unsigned long long*>(log));
  check_cuda(cudaMemsetAsync(log, 0, sizeof *log_, stream_.get()), "clearing memory");
}

void CudaQueue::hold(Submit start) {
  held_.push_back(start);
  if (held_.size() == most_held || !holds_) submit();
}

void CudaQueue::submit() {
  const std::vector<Submit> commands = std::exchange(held_, {});
  const std::string bytes = std::exchange(held_bytes_, {});
  const auto run = [&] {
    const char* at = bytes.data();
    for (const Submit start : commands) at = start(stream_.get(), at);
  };
  if (commands.size() < fewest_in_graph) return run();
  const std::string kinds(reinterpret_cast<const char*>(commands.data()),
                          commands.size() * sizeof(Submit));
  graphs_.launch(stream_.get(), kinds, bytes, run);
}

cudaStream_t CudaQueue::stream() {
  push_stamps();
  submit();
  return stream_.get();
}

void CudaQueue::wait() { check_cuda(cudaStreamSynchronize(stream()), "running a kernel"); }

void CudaQueue::stop_holding() {
  holds_ = false;
  stream();
}

// Destructors call this. A failure stays with the GPU, and the next check reports it.
void CudaQueue::forget_graphs() noexcept {
  try {
    wait();
    graphs_ = {};
  } catch (const std::exception&) {
    holds_ = false;
  }
}

CudaQueue::Stamp CudaQueue::stamp() {
  if (n_logged_ + n_due_ == log_capacity) collect_stamps();
  const Stamp stamp = first_collected_ + std::ssize(collected_) + n_logged_ + n_due_++;
  if (!holds_) push_stamps();
  return stamp;
}

TimeStamps CudaQueue::stamps_due() {
  n_logged_ += n_due_;
  return {log_.get(), std::exchange(n_due_, 0)};
}

void CudaQueue::push_stamps() {
  if (n_due_ == 0) return;
  push([stamps = stamps_due()](cudaStream_t stream) { stamp_on_gpu(stream, stamps); });
}

void CudaQueue::collect_stamps() {
  const char* doing = "timing a step";
  cudaStream_t queue = stream();
  std::vector<unsigned long long> times(std::exchange(n_logged_, 0));
  check_cuda(cudaMemcpyAsync(times.data(), log_.get() + 1, times.size() * sizeof *log_,
                             cudaMemcpyDeviceToHost, queue),
             doing);
  check_cuda(cudaMemsetAsync(log_.get(), 0, sizeof *log_, queue), doing);
  wait();
  collected_.insert(collected_.end(), times.begin(), times.end());
}

double CudaQueue::seconds_between(Stamp earlier, Stamp later) {
  if (later >= first_collected_ + std::ssize(collected_)) collect_stamps();
  const auto start = collected_.at(earlier - first_collected_);
  for (; first_collected_ < later; ++first_collected_) collected_.pop_front();
  return collected_.front() > start ? 1e-9 * static_cast<double>(collected_.front() - start) : 0;
}

}  // namespace larmor
