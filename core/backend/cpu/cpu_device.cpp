#include <fmt/core.h>
#include <omp.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>

#include "backend/backend.hpp"
#include "backend/cpu/cpu_bracket.hpp"
#include "backend/cpu/host_memory.hpp"
#include "backend/cpu/simd_lanes.hpp"
#include "backend/kernel_list.hpp"
#include "backend/timed_device.hpp"
#include "support/error.hpp"
#include "support/math.hpp"
#include "support/matrix.hpp"

namespace larmor {
namespace {

struct HostClock {
  using Stamp = std::chrono::steady_clock::time_point;
  static Stamp now() { return std::chrono::steady_clock::now(); }
  static double seconds_between(Stamp earlier, Stamp later) {
    return std::chrono::duration<double>(later - earlier).count();
  }
};

class CpuDevice final : public TimedDevice<HostClock> {
 public:
  explicit CpuDevice(int sharers) : TimedDevice(HostClock{}), sharers_(sharers) {}

  std::string backend() const override { return "cpu"; }
  std::string description() const override {
    return fmt::format("{} thread{}", concurrency(), concurrency() == 1 ? "" : "s");
  }
  std::size_t available_bytes() const override { return available_host_bytes() / sharers_; }
  std::size_t peak_bytes() const override { return peak_host_bytes(); }
  int concurrency() const override { return omp_get_max_threads(); }

  std::size_t batch_bytes() const override { return cpu_batch_bytes(concurrency()); }
  std::size_t window_bytes() const override { return concurrency() * (std::size_t{2} << 20); }

  void* allocate(std::size_t bytes) override {
    constexpr std::size_t cache_line = 64;
    void* memory = std::aligned_alloc(cache_line, divide_up(bytes, cache_line) * cache_line);
    if (memory == nullptr) {
      throw ResourceError(fmt::format("not enough memory for an array of {} bytes", bytes));
    }
    zero(memory, bytes);
    return memory;
  }

  void release(void* memory) noexcept override { std::free(memory); }

  // In parallel, so that first touch spreads large arrays over the memory nodes.
  void zero(void* memory, std::size_t bytes) override {
    constexpr std::size_t piece = 1 << 20;
#pragma omp parallel for if (bytes > piece)
    for (std::size_t first = 0; first < bytes; first += piece) {
      std::memset(static_cast<char*>(memory) + first, 0, std::min(piece, bytes - first));
    }
  }

  void upload(void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }
  void download(void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }

  void wait() override {}

  template <class Stored, class Kernel>
  void run(const Kernel& kernel) {
    const Extent extent = kernel.extent();
#pragma omp parallel for collapse(2) schedule(static) firstprivate(kernel)
    for (int z = 0; z < extent.z; ++z) {
      for (int y = 0; y < extent.y; ++y) run_row<Stored>(kernel, extent.x, y, z);
    }
  }

  void multiply(const MatrixProducts& products) override {
    const int panel =
        std::min(1024, divide_up(products.columns, divide_up(concurrency(), products.count)));
#pragma omp parallel for collapse(2) schedule(static)
    for (int i = 0; i < products.count; ++i) {
      for (int column = 0; column < products.columns; column += panel) {
        const Offset first = i * products.stride + column;
        larmor::multiply(products.size, std::min(panel, products.columns - column), products.size,
                         products.a + i * products.a_stride, products.size, products.b + first,
                         products.pitch, products.c + first, products.pitch);
      }
    }
  }

  void accumulate(StatePointer values, Offset count, int segments, Complex* totals) override {
    for (int s = 0; s < segments; ++s) {
      Complex sum{};
      with_stored_type(values.precision(), [&]<class Stored>(Stored) {
        for (Offset i = 0; i < count; ++i) sum += OneLaneOf<Stored>::load(values + s * count + i);
      });
      totals[s] += sum;
    }
  }

  std::unique_ptr<Bracket> make_bracket(const BracketShape& shape) override {
    return make_cpu_bracket(shape);
  }

  std::unique_ptr<DevicePort> open_port() override { return nullptr; }

 protected:
  void launch_by_type(std::type_index type, const void* kernel) override {
    launch_listed(*this, type, kernel);
  }

 private:
  template <class Stored, class Kernel>
  __attribute__((flatten)) static void run_row(const Kernel& kernel, int length, int y, int z) {
    using Lanes = SimdLanesOf<Stored>;
    int x = 0;
    if constexpr (std::is_invocable_v<Kernel, Lanes, int, int, int>) {
      for (; x + Lanes::width <= length; x += Lanes::width) kernel(Lanes{}, x, y, z);
    }
    for (; x < length; ++x) kernel(OneLaneOf<Stored>{}, x, y, z);
  }

  int sharers_;
};

}  // namespace

std::unique_ptr<Device> make_cpu_device(NodeShare share) {
  return std::make_unique<CpuDevice>(share.ranks);
}

}  // namespace larmor
