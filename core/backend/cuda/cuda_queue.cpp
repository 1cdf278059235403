#include "backend/cuda/cuda_queue.hpp"

#include <algorithm>
#include <utility>

#include "backend/cuda/cuda_launch.hpp"

namespace larmor {
namespace {

constexpr int log_capacity = 1 << 14;

// A graph of fewer commands saves nothing, and with more the GPU should not wait for the rest.
constexpr std::size_t fewest_in_graph = 4;
constexpr std::size_t most_held = 128;

// A convoy makes its thread wait, so it takes whole steps, and several if they are short.
constexpr std::size_t fewest_in_convoy = 3;
constexpr std::size_t enough_for_convoy = 64;
constexpr std::size_t most_held_for_convoy = 512;

}  // namespace

CudaQueue::CudaQueue()
    : log_(static_cast<unsigned long long*>(allocate((1 + log_capacity) * sizeof *log_))) {
  check_cuda(cudaMemsetAsync(log_, 0, sizeof *log_, stream()), "clearing memory");
  if (!is_shared()) return;
  cudaEvent_t event = nullptr;
  check_cuda(cudaEventCreateWithFlags(&event, cudaEventBlockingSync | cudaEventDisableTiming),
             "creating an event");
  finished_.reset(event);
  mailbox_ = shared_->take_mailbox();
}

CudaQueue::~CudaQueue() {
  release(log_);
  if (is_shared()) shared_->give_back(mailbox_);
}

void CudaQueue::hold(Kind kind) {
  held_.push_back(kind);
  if (held_.size() == (is_shared() ? most_held_for_convoy : most_held) || !holds_) submit();
}

void CudaQueue::end_step() {
  if (!is_shared() || held_.size() >= enough_for_convoy) submit();
}

void CudaQueue::submit() {
  const std::string_view kinds(reinterpret_cast<const char*>(held_.data()),
                               held_.size() * sizeof(Kind));
  const auto can_go_together = [](const Kind& kind) { return kind.together != nullptr; };
  try {
    if (is_shared() && held_.size() >= fewest_in_convoy &&
        std::ranges::all_of(held_, can_go_together)) {
      go_in_convoy(kinds);
    } else if (held_.size() >= fewest_in_graph) {
      is_busy_ = true;
      graphs_.launch(stream_.get(), std::string(kinds), held_bytes_, [&] { start_held(); });
    } else {
      start_held();
    }
  } catch (...) {
    drop_held();
    throw;
  }
  drop_held();
}

void CudaQueue::start_held() {
  const char* at = held_bytes_.data();
  for (const Kind& kind : held_) at = kind.start(stream_.get(), at);
  is_busy_ = is_busy_ || !held_.empty();
}

void CudaQueue::drop_held() {
  held_.clear();
  held_bytes_.clear();
}

// It runs in its leader's stream, so this one must be empty before, and is after.
void CudaQueue::go_in_convoy(std::string_view kinds) {
  synchronize();
  shared_->convoys.join(kinds, held_bytes_.data(), [&](std::vector<const char*> places) {
    is_busy_ = true;
    for (const Kind& kind : held_) {
      kind.together(stream_.get(), places);
      for (const char*& place : places) place += kind.size;
    }
    // Only the few leaders spin, which spares all their members the time that waking takes.
    check_cuda(cudaStreamSynchronize(stream_.get()), "running a kernel");
    is_busy_ = false;
  });
}

cudaStream_t CudaQueue::stream() {
  push_stamps();
  submit();
  is_busy_ = true;
  return stream_.get();
}

cudaStream_t CudaQueue::stream_as_it_is() {
  start_held();
  drop_held();
  return stream();
}

void CudaQueue::synchronize() {
  const char* doing = "running a kernel";
  if (!is_shared()) return check_cuda(cudaStreamSynchronize(stream_.get()), doing);
  if (!std::exchange(is_busy_, false)) return;
  // There are more threads than cores, so they sleep.
  check_cuda(cudaEventRecord(finished_.get(), stream_.get()), doing);
  check_cuda(cudaEventSynchronize(finished_.get()), doing);
}

void CudaQueue::wait() {
  push_stamps();
  submit();
  synchronize();
}

void CudaQueue::stop_holding() {
  holds_ = false;
  stream();
}

// MPI may be unable to send from a pool's memory, so only a shared GPU, which has no MPI, uses one.
void* CudaQueue::allocate(std::size_t bytes) {
  void* memory = nullptr;
  is_busy_ = true;
  check_cuda(
      is_shared() ? cudaMallocAsync(&memory, bytes, stream_.get()) : cudaMalloc(&memory, bytes),
      "allocating memory");
  return memory;
}

// Destructors call this. A failure stays with the GPU, and the next check reports it.
void CudaQueue::release(void* memory) noexcept {
  try {
    if (is_shared()) stream_as_it_is();
    // After a graph's memory or code has been freed, its addresses may come to mean something else.
    if (!is_shared() || !graphs_.is_empty()) wait();
    graphs_ = {};
  } catch (const std::exception&) {
    holds_ = false;
  }
  is_shared() ? cudaFreeAsync(memory, stream_.get()) : cudaFree(memory);
}

void CudaQueue::upload(void* to, const void* from, std::size_t bytes) {
  check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream_as_it_is()),
             "copying memory");
  // CUDA has taken ordinary memory's bytes by now, and a shared GPU's cases upload no other kind.
  if (!is_shared()) synchronize();
}

void CudaQueue::download(void* to, const void* from, std::size_t bytes) {
  if (is_shared() && bytes > 0 && bytes <= SharedGpu::mailbox_bytes) {
    copy_on_gpu(*this, mailbox_, from, bytes);
    wait();
    std::memcpy(to, mailbox_, bytes);
    return;
  }
  // A copy to ordinary memory spins until the stream is empty, where this wait sleeps.
  if (is_shared()) wait();
  check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream()), "copying memory");
  check_cuda(cudaStreamSynchronize(stream_.get()), "copying memory");
  is_busy_ = false;
}

CudaQueue::Stamp CudaQueue::stamp() {
  if (n_logged_ + n_due_ == log_capacity) collect_stamps();
  const Stamp stamp = first_collected_ + std::ssize(collected_) + n_logged_ + n_due_++;
  if (!holds_) push_stamps();
  return stamp;
}

TimeStamps CudaQueue::stamps_due() {
  n_logged_ += n_due_;
  return {log_, std::exchange(n_due_, 0)};
}

void CudaQueue::push_stamps() {
  if (n_due_ > 0) stamp_on_gpu(*this);
}

void CudaQueue::collect_stamps() {
  push_stamps();
  std::vector<unsigned long long> times(std::exchange(n_logged_, 0));
  download(times.data(), log_ + 1, times.size() * sizeof *log_);
  check_cuda(cudaMemsetAsync(log_, 0, sizeof *log_, stream()), "timing a step");
  collected_.insert(collected_.end(), times.begin(), times.end());
}

double CudaQueue::seconds_between(Stamp earlier, Stamp later) {
  if (later >= first_collected_ + std::ssize(collected_)) collect_stamps();
  const auto start = collected_.at(earlier - first_collected_);
  for (; first_collected_ < later; ++first_collected_) collected_.pop_front();
  return collected_.front() > start ? 1e-9 * static_cast<double>(collected_.front() - start) : 0;
}

}  // namespace larmor
