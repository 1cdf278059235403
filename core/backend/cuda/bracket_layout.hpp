#pragma once

#include "equation/nonlinear/bracket_task.hpp"

namespace larmor {

// One transform as it lies in a block's shared memory.
struct SharedAxis {
  static constexpr int max_passes = 5;

  int passes;
  int radices[max_passes];
  int columns;   // signals side by side, one for each of so many consecutive threads
  int per_line;  // values in a cache line, which is also all the banks of shared memory
  int butterflies_per_gap = 1;  // 2 needs three passes, with an even radix in the middle

  LARMOR_INLINE constexpr int last_radix() const { return radices[passes - 1]; }
  LARMOR_INLINE constexpr int length() const { return span(-1); }

  // The distance between a butterfly's legs.
  LARMOR_INLINE constexpr int span(int pass) const {
    int product = 1;
    for (int later = pass + 1; later < passes; ++later) product *= radices[later];
    return product;
  }

  // Where this pass starts in TransformPlan::twiddles().
  LARMOR_INLINE constexpr int twiddle_offset(int pass) const { return length() - span(pass - 1); }

  // With less than a line of columns, the last pass would hit the same banks from every thread,
  // unless an unused entry follows each of its butterflies, or each second one.
  LARMOR_INLINE constexpr bool is_padded() const {
    return columns < per_line && last_radix() % 2 == 0;
  }
  LARMOR_INLINE constexpr int values_per_gap() const { return butterflies_per_gap * last_radix(); }
  LARMOR_INLINE constexpr int signal_size() const {
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): plan_transform gives at least two passes
    return (length() + (is_padded() ? length() / values_per_gap() : 0)) * columns;
  }
};

// The steps of Bracket.
enum BracketStep { spread_step, multiply_step, gather_step };

// Everything about the bracket's kernel that is fixed when it is compiled.
//
// A plane is one θ of a velocity pair, or of one velocity if a pair would overflow the cache. It
// has two parts, whose real products share a transform along y: the two velocities, or the two
// halves of the points in x.
struct BracketLayout {
  static constexpr int cache_line_bytes = 128;
  static constexpr int warp_size = 32;

  int n_radial;
  int n_toroidal;
  int n_field;
  int most_sources;  // of a stage update
  SharedAxis x;
  SharedAxis y;
  int lines;  // pairs of x transforms in a block
  int threads;
  int velocities = 2;  // in a plane

  LARMOR_INLINE constexpr int planes_per_pair() const { return 2 / velocities; }

  // How many toroidal modes a block of the last step has.
  LARMOR_INLINE constexpr int gathered() const { return lines * planes_per_pair(); }

  LARMOR_INLINE constexpr int value_bytes() const { return cache_line_bytes / x.per_line; }

  LARMOR_INLINE constexpr bool is_single() const {
    return value_bytes() == sizeof(ComplexOf<float>);
  }

  // RK4 only: the adaptive methods have more sources, with large weights that cancel.
  LARMOR_INLINE constexpr bool updates_in_floats() const {
    return is_single() && most_sources <= 3;
  }

  // How many modes a thread updates at once: what the registers allow, and leaves few threads idle
  // in the last round. A round's wait for memory costs about as much as one more mode.
  LARMOR_INLINE constexpr int updated_together() const {
    if (is_single()) return updates_in_floats() ? 4 : 2;
    const auto cost = [&](int count) {
      return (gathered() * n_radial + count * threads - 1) / (count * threads) * (count + 1);
    };
    const int usual = cost(3) < cost(4) ? 3 : 4;
    return most_sources <= 5 && cost(5) < cost(usual) ? 5 : usual;
  }

  LARMOR_INLINE constexpr int x_shared_size() const { return 2 * lines * x.signal_size(); }
  LARMOR_INLINE constexpr int y_shared_size() const { return 2 * y.signal_size(); }
  LARMOR_INLINE constexpr int shared_bytes() const {
    return value_bytes() * (x_shared_size() > y_shared_size() ? x_shared_size() : y_shared_size());
  }

  // Between the steps, each velocity's h and χ is a signal of 2·n_toroidal − 1 rows in x, which are
  // whole cache lines.
  LARMOR_INLINE constexpr int signals() const { return 2 * velocities; }
  LARMOR_INLINE constexpr int part_width() const { return x.length() / planes_per_pair(); }
  LARMOR_INLINE constexpr int row_size() const {
    const int used = velocities == 2 ? x.length() : 2 * y.columns * blocks(multiply_step);
    return (used + x.per_line - 1) / x.per_line * x.per_line;
  }
  LARMOR_INLINE constexpr int signal_size() const { return (2 * n_toroidal - 1) * row_size(); }
  LARMOR_INLINE constexpr Offset plane_size() const { return Offset{signals()} * signal_size(); }
  LARMOR_INLINE constexpr bool stays_in_cache() const {
    return plane_size() * value_bytes() <= gpu_cached_plane_bytes;
  }

  // Where a part's column is, from the start of its row in the first part's signal. The halves of x
  // take turns, so that a block of the second step has whole cache lines.
  LARMOR_INLINE constexpr int place(int part, unsigned column) const {
    if (velocities == 2) return part * signal_size() + column;
    return column + (column / y.columns + part) * y.columns;
  }

  // How many blocks a step takes for one plane.
  LARMOR_INLINE constexpr int blocks(BracketStep step) const {
    if (step == multiply_step) return (part_width() + y.columns - 1) / y.columns;
    if (step == gather_step) return (n_toroidal + gathered() - 1) / gathered();
    return (signals() * n_toroidal + lines - 1) / lines;
  }
  LARMOR_INLINE constexpr int blocks_per_plane() const {
    return blocks(spread_step) + blocks(multiply_step) + blocks(gather_step);
  }
};

}  // namespace larmor
