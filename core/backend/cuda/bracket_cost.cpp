#include "backend/cuda/bracket_cost.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/support/math.hpp"

namespace larmor {
namespace {

constexpr int reserved_bytes = 1024;  // of shared memory, by the driver, for each block

// The unit of cost is one value that a thread handles. These weights were fitted to the times of
// over 1,200 layouts of 85 grids on an H200, which they match to 4%.
constexpr double per_wait_for_memory = 6.7;
constexpr double per_warp_started = 3;
constexpr double per_point_and_y_pass = 0.0087;
constexpr double per_entry_and_awkward_radix = 0.004;
constexpr double per_entry_with_no_cache = 0.0113;

// The work of a block's busiest thread, which others cannot speed up.
class Chain {
 public:
  explicit Chain(int lanes) : lanes_(lanes) {}

  void add(int items, int values, bool reads_memory = false) {
    cost += divide_up(items, lanes_) * (values + (reads_memory ? per_wait_for_memory : 0));
  }

  // All passes over so many signals, of which the one named also reads memory.
  void add_transform(const SharedAxis& axis, int signals, int reading_pass, int read_together) {
    for (int pass = 0; pass < axis.passes; ++pass) {
      const int values = axis.radices[pass] * (pass == reading_pass ? read_together : 1);
      add(signals * axis.length() / values, values, pass == reading_pass);
    }
  }

  double cost = 0;

 private:
  int lanes_;
};

double chain_of(const BracketLayout& layout, BracketStep step) {
  Chain chain(layout.threads / (step == multiply_step ? layout.y.columns : 1));
  if (step == spread_step) {
    chain.add_transform(layout.x, 2 * layout.lines, 0, 2);
  } else if (step == multiply_step) {
    for (int part = 0; part < 2; ++part) chain.add_transform(layout.y, 2, 0, 1);
    chain.add_transform(layout.y, 1, -1, 1);
  } else {
    chain.add_transform(layout.x, 2 * layout.lines, layout.x.passes - 1, layout.velocities);
    const int together = layout.updated_together();
    for (int velocity = 0; velocity < layout.velocities; ++velocity) {
      chain.add(divide_up(layout.gathered() * layout.n_radial, together), together, true);
    }
  }
  return chain.cost;
}

// Large ones are short of registers, and only 8 keeps a middle pass in x free of bank conflicts.
int awkward_radices(const BracketLayout& layout) {
  const auto large = [](const SharedAxis& axis) {
    return std::count_if(axis.radices + 1, axis.radices + axis.passes,
                         [](int radix) { return radix > 12; });
  };
  return static_cast<int>(large(layout.x) + large(layout.y)) +
         (layout.x.passes > 2 && layout.x.last_radix() != 8 ? 1 : 0);
}

int shared_bytes_taken(const BracketLayout& layout, const GpuLimits& limits) {
  return resident_blocks(layout, limits) * (layout.shared_bytes() + reserved_bytes);
}

}  // namespace

// As many as shared memory holds, if that leaves each thread the registers that it needs.
int resident_blocks(const BracketLayout& layout, const GpuLimits& limits) {
  constexpr int schedulers = 4;
  constexpr int registers_per_lane = 512;  // of a scheduler, which takes whole warps
  const bool is_wide = layout.x.radices[0] > 12 || layout.y.radices[0] > 12 ||
                       layout.y.last_radix() > 8 || layout.most_sources > 3;
  const int in_double = layout.y.last_radix() > 18 ? 255 : is_wide ? 168 : 128;
  const int registers = layout.is_single() ? 80 : in_double;
  const int most_threads = schedulers * (registers_per_lane / registers) * BracketLayout::warp_size;
  return std::max(
      1, std::min((limits.shared_bytes + reserved_bytes) / (layout.shared_bytes() + reserved_bytes),
                  most_threads / layout.threads));
}

// Shared memory and that cache divide one store, in steps of this size.
bool spares_the_cache(const BracketLayout& layout, const GpuLimits& limits) {
  constexpr int step_bytes = 32 << 10;
  return shared_bytes_taken(layout, limits) <= limits.shared_bytes + reserved_bytes - step_bytes;
}

double bracket_cost(const BracketLayout& layout, const GpuLimits& limits) {
  // Floats move twice as fast, so a thread's chain counts twice as much beside the rest.
  const double chain_weight = (layout.is_single() ? 2.0 : 1.0) / resident_blocks(layout, limits);
  const double start = per_warp_started * layout.threads / BracketLayout::warp_size;
  double of_blocks = 0;
  for (const BracketStep step : {spread_step, multiply_step, gather_step}) {
    of_blocks += layout.blocks(step) * (chain_weight * chain_of(layout, step) + start);
  }
  const double crowding = static_cast<double>(shared_bytes_taken(layout, limits)) /
                          (limits.shared_bytes + reserved_bytes);
  const double per_row_entry = per_entry_and_awkward_radix * awkward_radices(layout) +
                               per_entry_with_no_cache * std::pow(crowding, 4);
  return of_blocks / layout.velocities +
         layout.x.length() * (per_point_and_y_pass * layout.y.length() * layout.y.passes +
                              per_row_entry * (2 * layout.n_toroidal - 1));
}

}  // namespace larmor
