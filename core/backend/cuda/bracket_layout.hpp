#pragma once

#include "runtime/device/complex.hpp"

namespace larmor {

// One transform as it lies in a block's shared memory.
struct SharedAxis {
  static constexpr int max_passes = 5;

  int passes;
  int radices[max_passes];
  int columns;   // signals side by side, one for each of so many consecutive threads
  int per_line;  // values in a cache line, which is also all the banks of shared memory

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
  // unless an unused entry follows each of its butterflies.
  LARMOR_INLINE constexpr bool is_padded() const {
    return columns < per_line && last_radix() % 2 == 0;
  }
  LARMOR_INLINE constexpr int signal_size() const {
    return (length() + (is_padded() ? length() / last_radix() : 0)) * columns;
  }
};

// The steps of Bracket.
enum BracketStep { spread_step, multiply_step, gather_step };

// Everything about the bracket's kernel that is fixed when it is compiled. A plane is one velocity
// pair at one θ.
struct BracketLayout {
  static constexpr int cache_line_bytes = 128;

  int n_radial;
  int n_toroidal;
  int n_field;
  int most_sources;  // of a stage update
  SharedAxis x;
  SharedAxis y;
  int lines;  // pairs of x transforms in a block
  int threads;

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
      return (lines * n_radial + count * threads - 1) / (count * threads) * (count + 1);
    };
    const int usual = cost(3) < cost(4) ? 3 : 4;
    return most_sources <= 5 && cost(5) < cost(usual) ? 5 : usual;
  }

  LARMOR_INLINE constexpr int x_shared_size() const { return 2 * lines * x.signal_size(); }
  LARMOR_INLINE constexpr int y_shared_size() const { return 2 * y.signal_size(); }
  LARMOR_INLINE constexpr int shared_bytes() const {
    return value_bytes() * (x_shared_size() > y_shared_size() ? x_shared_size() : y_shared_size());
  }

  // Between the steps, a plane is four signals of 2·n_toroidal − 1 rows in x, each in whole lines.
  static constexpr int signals = 4;
  LARMOR_INLINE constexpr int row_size() const {
    return (x.length() + x.per_line - 1) / x.per_line * x.per_line;
  }
  LARMOR_INLINE constexpr int signal_size() const { return (2 * n_toroidal - 1) * row_size(); }

  // How many blocks a step takes for one plane.
  LARMOR_INLINE constexpr int blocks(BracketStep step) const {
    if (step == multiply_step) return (x.length() + y.columns - 1) / y.columns;
    return ((step == spread_step ? signals : 1) * n_toroidal + lines - 1) / lines;
  }
  LARMOR_INLINE constexpr int blocks_per_plane() const {
    return blocks(spread_step) + blocks(multiply_step) + blocks(gather_step);
  }
};

}  // namespace larmor
