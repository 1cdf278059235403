#include "backend/cuda/bracket_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "backend/gpu_bracket.hpp"
#include "equation/nonlinear/transform_plan.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

constexpr int warp_size = 32;

// The multiplying step holds three of the last butterflies in registers, and a thread has one. In a
// long transform they are large, so that a block's threads go round more columns.
std::vector<int> last_radices_along_y(int min_length) {
  if (min_length > 192) return {10, 12};
  return {2, 3, 4, 5, 6, 7, 8, 9, 10, 12};
}

SharedAxis axis_for(int min_length, const std::vector<int>& last_radices, int per_line) {
  // Moving a point costs more than the arithmetic done on it.
  const TransformPlan plan = plan_transform(
      min_length, {{2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 15, 16}, last_radices, 20, 100});
  SharedAxis axis{std::min<int>(plan.radices.size(), SharedAxis::max_passes), {}, 1, per_line};
  std::copy_n(plan.radices.begin(), axis.passes, axis.radices);
  return axis;
}

BracketLayout lay_out(const BracketShape& shape, int shared_bytes) {
  // The last x radix keeps stores aligned to cache lines.
  const int per_line =
      static_cast<int>(BracketLayout::cache_line_bytes / bytes_per_value(shape.precision));
  BracketLayout layout{
      shape.n_radial,
      shape.n_toroidal,
      shape.n_field,
      shape.most_sources,
      axis_for(shape.min_x_length(), {8}, per_line),
      axis_for(shape.min_y_length(), last_radices_along_y(shape.min_y_length()), per_line),
      1,
      0};

  // Start from a cache line of columns. Take more to fill a block, or to give a long line in x its
  // share of a multiprocessor's threads, and fewer to fit several blocks.
  constexpr int values_per_thread = 36;
  const int usual_threads = 16 * per_line;
  const int lanes = layout.y.length() / layout.y.last_radix();
  const int wanted =
      std::clamp(layout.x_shared_size() / values_per_thread, usual_threads / 2 + 1, usual_threads);
  int& columns = layout.y.columns = per_line;
  while (columns * lanes < wanted) columns *= 2;
  while (columns > 1 && ((2 * columns * lanes > 3 * usual_threads && columns <= per_line) ||
                         2 * layout.y_shared_size() * layout.value_bytes() > shared_bytes)) {
    columns /= 2;
  }
  layout.threads = divide_up(columns * lanes, warp_size) * warp_size;
  while (layout.lines < shape.n_toroidal &&
         2 * layout.x_shared_size() <= values_per_thread * layout.threads) {
    layout.lines *= 2;
  }
  return layout;
}

// The values that the busiest thread handles in transforming its block's lines along x.
int longest_share(const BracketLayout& layout) {
  int values = 0;
  for (int pass = 0; pass < layout.x.passes; ++pass) {
    const int radix = layout.x.radices[pass];
    // In the first pass, one thread takes both signals of a line.
    const int signals = pass == 0 ? 2 : 1;
    const int butterflies = 2 * layout.lines / signals * layout.x.length() / radix;
    values += divide_up(butterflies, layout.threads) * signals * radix;
  }
  return values;
}

// Other radices of the same length may take fewer passes, or leave fewer threads idle. Floats have
// no registers to spare for them.
BracketLayout with_best_radices(const BracketLayout& layout, const GpuLimits& limits) {
  if (layout.is_single()) return layout;
  BracketLayout best = layout;
  int least = longest_share(layout) * 9 / 10;
  for (const int last : {8, 12}) {
    for (const int middle : {1, 3, 4, 5, 6, 8, 9, 10, 12}) {
      for (const int first : {6, 8, 9, 10, 12, 15}) {
        BracketLayout other = layout;
        other.x = middle == 1 ? SharedAxis{2, {first, last}, 1, layout.x.per_line}
                              : SharedAxis{3, {first, middle, last}, 1, layout.x.per_line};
        if (other.x.length() == layout.x.length() && longest_share(other) < least &&
            resident_blocks(other, limits) >= resident_blocks(layout, limits)) {
          best = other;
          least = longest_share(other);
        }
      }
    }
  }
  return best;
}

bool fits_a_block(const BracketShape& shape, int shared_bytes) {
  constexpr int max_threads = 1024;
  const BracketLayout layout = lay_out(shape, shared_bytes);
  return layout.x.length() >= shape.min_x_length() && layout.y.length() >= shape.min_y_length() &&
         layout.shared_bytes() <= shared_bytes && layout.threads <= max_threads;
}

// Below the present value of one of the shape's sizes, which does not fit.
int largest_that_fits(BracketShape shape, int BracketShape::*size, int shared_bytes) {
  int fitting = 0;
  for (int too_large = shape.*size; too_large - fitting > 1;) {
    shape.*size = (fitting + too_large) / 2;
    (fits_a_block(shape, shared_bytes) ? fitting : too_large) = shape.*size;
  }
  return fitting;
}

}  // namespace

std::string gpu_bracket_refusal(const BracketShape& shape, int shared_bytes) {
  if (fits_a_block(shape, shared_bytes)) return "";
  BracketShape narrow = shape;
  narrow.n_toroidal = 1;
  const bool is_radial = !fits_a_block(narrow, shared_bytes);
  return fmt::format(
      "{}={} is over the limit of {} for a nonlinear run on a GPU with {} KiB of shared memory: "
      "lower it, {}or use --backend cpu",
      is_radial ? "N_RADIAL" : "N_TOROIDAL", is_radial ? shape.n_radial : shape.n_toroidal,
      is_radial ? largest_that_fits(narrow, &BracketShape::n_radial, shared_bytes)
                : largest_that_fits(shape, &BracketShape::n_toroidal, shared_bytes),
      shared_bytes / 1024,
      is_radial && shape.precision == Precision::float64 ? "set SINGLE_PRECISION_FLAG=1, " : "");
}

BracketLayout plan_bracket(const BracketShape& shape, const GpuLimits& limits) {
  const std::string refusal = gpu_bracket_refusal(shape, limits.shared_bytes);
  if (!refusal.empty()) throw ResourceError(refusal);
  return with_best_radices(lay_out(shape, limits.shared_bytes), limits);
}

// As many as shared memory holds, if that leaves each thread the registers that it needs.
int resident_blocks(const BracketLayout& layout, const GpuLimits& limits) {
  constexpr int register_file = 65536;
  constexpr int reserved_bytes = 1024;  // by the driver, for each block
  const bool is_wide = layout.x.radices[0] > 12 || layout.y.radices[0] > 12 ||
                       layout.y.last_radix() > 8 || layout.most_sources > 3;
  const int registers = layout.is_single() ? 80 : is_wide ? 168 : 128;
  return std::max(
      1, std::min((limits.shared_bytes + reserved_bytes) / (layout.shared_bytes() + reserved_bytes),
                  register_file / (layout.threads * registers)));
}

}  // namespace larmor
