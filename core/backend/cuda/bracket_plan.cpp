#include "backend/cuda/bracket_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "backend/gpu_bracket.hpp"
#include "equation/nonlinear/transform_plan.hpp"
#include "runtime/parallel/block.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

constexpr int warp_size = BracketLayout::warp_size;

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

// One for each column and last butterfly along y.
int threads_for(const SharedAxis& y) {
  return divide_up(y.columns * y.length() / y.last_radix(), warp_size) * warp_size;
}

// A fair layout for any grid, which decides whether the grid fits.
BracketLayout general_layout(const BracketShape& shape, int shared_bytes) {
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
  layout.threads = threads_for(layout.y);
  const int most_values =
      std::min(values_per_thread * layout.threads, shared_bytes / layout.value_bytes());
  while (layout.lines < shape.n_toroidal && 2 * layout.x_shared_size() <= most_values) {
    layout.lines *= 2;
  }
  if (!layout.stays_in_cache()) layout.velocities = 1;
  return layout;
}

// All that have these radices and one of these lengths. A middle radix of 1 is no pass.
std::vector<SharedAxis> axes_from(const std::vector<int>& firsts, const std::vector<int>& middles,
                                  const std::vector<int>& lasts, Interval lengths, int per_line) {
  std::vector<SharedAxis> axes;
  for (const int first : firsts) {
    for (const int middle : middles) {
      for (const int last : lasts) {
        const int length = first * middle * last;
        if (length < lengths.first || length >= lengths.end()) continue;
        axes.push_back(middle == 1 ? SharedAxis{2, {first, last}, 1, per_line}
                                   : SharedAxis{3, {first, middle, last}, 1, per_line});
      }
    }
  }
  return axes;
}

std::vector<SharedAxis> choices_along_x(const BracketShape& shape, const SharedAxis& general) {
  const int least = shape.min_x_length();
  std::vector<SharedAxis> axes =
      axes_from({6, 7, 8, 9, 10, 12, 14, 15, 16}, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 15, 16},
                {8, 12}, {least, least / 8 + 1}, general.per_line);
  axes.push_back(general);
  return axes;
}

// Two passes are much faster than three, as far as the registers allow them. Each has the columns
// that make a block of a few warps.
std::vector<SharedAxis> choices_along_y(const BracketShape& shape, const SharedAxis& general) {
  const Interval lengths{shape.min_y_length(), shape.min_y_length() / 4 + 1};
  const int per_line = general.per_line;
  std::vector<SharedAxis> axes{general};
  const auto add = [&](const std::vector<SharedAxis>& some, int fewest_columns, int most_threads) {
    for (SharedAxis axis : some) {
      for (axis.columns = fewest_columns; axis.columns <= warp_size; axis.columns *= 2) {
        const int threads = threads_for(axis);
        if (threads >= 2 * warp_size && threads <= most_threads) axes.push_back(axis);
      }
    }
  };
  const std::vector<int> radices{4, 5, 6, 7, 8, 9, 10, 12, 14, 15, 16};
  add(axes_from(radices, {1}, radices, lengths, per_line), per_line, 16 * per_line);
  if (shape.precision == Precision::float64) {
    add(axes_from({16}, {1}, {18, 20}, lengths, per_line), per_line, 16 * per_line);
  }
  if (general.passes > 2) {
    add(axes_from({6, 8, 10, 12}, {2, 3, 4, 5, 6, 8}, {10, 12}, lengths, per_line), per_line / 2,
        32 * per_line);
  }
  return axes;
}

// Fewer gaps cost a little, and are worth it where they make room for a block or for the cache.
BracketLayout with_best_gaps(const BracketLayout& layout, const GpuLimits& limits) {
  if (layout.x.passes != 3 || layout.x.radices[1] % 2 != 0) return layout;
  BracketLayout denser = layout;
  denser.x.butterflies_per_gap = 2;
  const bool gains = resident_blocks(denser, limits) > resident_blocks(layout, limits) ||
                     (spares_the_cache(denser, limits) && !spares_the_cache(layout, limits));
  return gains ? denser : layout;
}

BracketLayout cheapest_layout(const BracketShape& shape, const GpuLimits& limits) {
  const BracketLayout general = general_layout(shape, limits.shared_bytes);
  const std::vector<SharedAxis> along_x = choices_along_x(shape, general.x);
  BracketLayout best = general;
  double least = bracket_cost(best, limits);
  for (const SharedAxis& y : choices_along_y(shape, general.y)) {
    for (const SharedAxis& x : along_x) {
      for (const int lines : {1, 2, 3, 4, 6, 8, 12, 16}) {
        BracketLayout other = general;
        other.x = x;
        other.y = y;
        other.lines = lines;
        other.threads = threads_for(y);
        other = with_best_gaps(other, limits);
        if (lines > shape.n_toroidal || resident_blocks(other, limits) < 2) continue;
        const double cost = bracket_cost(other, limits);
        if (cost >= least) continue;
        best = other;
        least = cost;
      }
    }
  }
  return best;
}

bool fits_a_block(const BracketShape& shape, int shared_bytes) {
  constexpr int max_threads = 1024;
  const BracketLayout layout = general_layout(shape, shared_bytes);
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
  return cheapest_layout(shape, limits);
}

}  // namespace larmor
