#include "runtime/parallel/device_benchmark.hpp"

#include <algorithm>
#include <chrono>

#include "runtime/device/buffer.hpp"
#include "runtime/device/ceiling_kernels.hpp"

namespace larmor {
namespace {

// The most of `amount` a second, of several tries: whatever else the machine does only slows one.
template <class Kernel>
double best_rate(const Communicator& ranks, Device& device, const Kernel& kernel, double amount) {
  constexpr int tries = 6;
  constexpr double seconds_per_try = 0.02;
  ranks.sum({&amount, 1});
  double best = 0;
  int launches = 1;
  for (int attempt = 0; attempt < tries; ++attempt) {
    device.wait();
    ranks.barrier();
    const auto began = std::chrono::steady_clock::now();
    for (int i = 0; i < launches; ++i) device.launch(kernel);
    device.wait();
    double seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    ranks.max({&seconds, 1});
    best = std::max(best, amount * launches / seconds);
    launches = static_cast<int>(std::clamp(launches * seconds_per_try / seconds, 1.0, 1000.0));
  }
  return best;
}

double bandwidth(const Communicator& ranks, Device& device) {
  // Far more than any cache holds.
  constexpr double mebibyte = 1 << 20;
  const double bytes = std::min(std::clamp(64.0 * device.concurrency(), 128.0, 2048.0) * mebibyte,
                                static_cast<double>(device.available_bytes()) / 4);
  const int rows = std::max(1, static_cast<int>(bytes / sizeof(Complex) / AddInPlace::row_length));
  const Buffer<Complex> addends(device, static_cast<std::size_t>(rows) * AddInPlace::row_length);
  const Buffer<Complex> sums(device, addends.size());
  const AddInPlace kernel{rows, addends.data(), sums.data()};
  return best_rate(ranks, device, kernel, kernel.bytes());
}

template <class Part>
double arithmetic(const Communicator& ranks, Device& device) {
  // Many rows for each of a CPU's threads, and many waves of a GPU's.
  const int rows =
      device.concurrency() > 4096 ? device.concurrency() / 8 : 8 * device.concurrency();
  MultiplyAndAdd<Part> kernel{rows, static_cast<Part>(0.9), nullptr};
  const Buffer<Part> totals(device, kernel.n_totals());
  kernel.totals = totals.data();
  return best_rate(ranks, device, kernel, kernel.operations());
}

}  // namespace

Ceilings benchmark_device(const Communicator& ranks, Device& device) {
  return {bandwidth(ranks, device), arithmetic<double>(ranks, device),
          arithmetic<float>(ranks, device)};
}

}  // namespace larmor
