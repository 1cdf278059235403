#pragma once

#include "backend/cuda/bracket_schedule.hpp"
#include "backend/cuda/float_update.hpp"
#include "backend/cuda/shared_transform.hpp"
#include "equation/nonlinear/bracket_task.hpp"

namespace larmor {

struct BracketArguments {
  // A plane's counters have a cache sector to themselves.
  static constexpr int counters_per_plane = 8;

  BracketTask task;
  BracketSchedule schedule;
  StatePointer x_twiddles;
  StatePointer y_twiddles;
  StatePointer rows;   // [plane][signal][n from 1 − n_toroidal][x]
  unsigned* finished;  // blocks, [plane][step]; zero at the start
  Complex* norms;      // one for each thread of the last step
  unsigned* stalled;   // see stall_mark()
};

// One block's share of Bracket, compiled at run time for Config::layout() and Config::Real. For
// each value of h, the steps pass 15 values to each other through the cache.
//
// A good layout reaches about 90% of the L2 cache's throughput, with the 12 warps that the
// registers allow, and code that nearly fills the instruction cache. So more or persistent blocks,
// prefetching, other eviction policies, a ring of planes and two floats in each value gain nothing.
// A third pass along y costs a quarter more, and planes beyond the cache another fifth.
template <class Config, class Block>
class BracketKernel {
 public:
  static LARMOR_INLINE void run(const Block& block, unsigned index, const BracketArguments& in) {
    const auto work = in.schedule.work_of(index, spread_blocks, multiply_blocks, gather_blocks);
    if (work.plane < 0 || work.plane >= in.schedule.planes) return;
    const BracketKernel kernel(block, in, work.plane);
    unsigned* finished = in.finished + work.plane * BracketArguments::counters_per_plane;
    if (work.step != spread_step) {
      block.wait_for(finished + work.step - 1,
                     work.step == multiply_step ? spread_blocks : multiply_blocks, in.stalled);
    }
    if (work.step == gather_step) {
      kernel.to_modes_along_x(work.part * gathered);
      const Complex norms = kernel.update_state(work.part * gathered, update_lane());
      const Offset place = static_cast<Offset>(work.plane) * gather_blocks + work.part;
      if (in.task.update.is_last) in.norms[place * threads + block.thread] = norms;
      return;
    }
    if (work.step == spread_step) {
      kernel.to_real_space_along_x(work.part * lines);
    } else {
      kernel.multiply_along_y(work.part * AlongY::columns);
    }
    block.announce(finished + work.step);
  }

 private:
  using Real = typename Config::Real;
  using Value = ComplexOf<Real>;
  using Lane = typename Block::template Lane<Real>;

  static constexpr int n_radial = Config::layout().n_radial;
  static constexpr int n_toroidal = Config::layout().n_toroidal;
  static constexpr int n_field = Config::layout().n_field;
  static constexpr int most_sources = Config::layout().most_sources;
  static constexpr int lines = Config::layout().lines;
  static constexpr int threads = Config::layout().threads;
  static constexpr int velocities = Config::layout().velocities;
  static constexpr int gathered = Config::layout().gathered();
  static constexpr int signals = Config::layout().signals();
  static constexpr int part_width = Config::layout().part_width();
  static constexpr int row_size = Config::layout().row_size();
  static constexpr int signal_size = Config::layout().signal_size();
  static constexpr int per_line = Config::layout().x.per_line;
  static constexpr int spread_blocks = Config::layout().blocks(spread_step);
  static constexpr int multiply_blocks = Config::layout().blocks(multiply_step);
  static constexpr int gather_blocks = Config::layout().blocks(gather_step);
  static constexpr bool is_single = sizeof(Real) < sizeof(double);
  static constexpr bool updates_in_floats = Config::layout().updates_in_floats();
  static constexpr bool stays_in_cache = Config::layout().stays_in_cache();

  struct XAxis {
    static LARMOR_INLINE constexpr SharedAxis value() { return Config::layout().x; }
  };
  struct YAxis {
    static LARMOR_INLINE constexpr SharedAxis value() { return Config::layout().y; }
  };
  using AlongX = SharedTransform<Block, Real, XAxis, threads>;
  using AlongY = SharedTransform<Block, Real, YAxis, threads>;
  using RadialModes = KeptModes<AlongX, -(n_radial / 2), (n_radial - 1) / 2>;
  using ToroidalModes = KeptModes<AlongY, 1 - n_toroidal, n_toroidal - 1>;

  // So many legs of a last-pass butterfly in x belong to one part.
  static constexpr int legs_per_part = part_width / AlongX::last_count;
  static_assert(part_width % AlongX::last_count == 0);

  // Velocities vary fastest, so that they find the fields in cache.
  LARMOR_INLINE BracketKernel(const Block& block, const BracketArguments& in, unsigned plane)
      : block_(block),
        in_(in),
        velocity_(plane * velocities % (2 * in.task.n_pairs)),
        theta_(in.task.first_theta + plane * velocities / (2 * in.task.n_pairs)),
        rows_(in.rows.as<Real>() + static_cast<Offset>(plane) * signals * signal_size) {}

  LARMOR_INLINE int first_point(int n) const { return (theta_ * n_toroidal + n) * n_radial; }
  LARMOR_INLINE Value* row(int signal, int n) const {
    return rows_ + signal * signal_size + (n_toroidal - 1 + n) * row_size;
  }

  static LARMOR_INLINE int place(int part, unsigned column) {
    constexpr BracketLayout layout = Config::layout();
    return layout.place(part, column);
  }

  static LARMOR_INLINE Value read_row(const Value* entry) {
    return stays_in_cache ? Block::read_last(entry) : *entry;
  }

  // A line is one signal in one n. The signals are h of each velocity, and then their χ.
  LARMOR_INLINE void to_real_space_along_x(unsigned first_line) const {
    const AlongX transform(block_, in_.x_twiddles);
    const auto exists = [](unsigned line) {
      return signals * n_toroidal % lines == 0 || line < signals * n_toroidal;
    };
    transform.template share<lines, AlongX::first_count>([&](int i, int j) {
      const unsigned line = first_line + i;
      if (!exists(line)) return;
      const int n = line / signals;
      Value modes[AlongX::first_radix];
      load_modes(line % signals, n, j, modes);
      const auto twiddles = transform.first_twiddles(j);
      LARMOR_UNROLL
      for (int side = 0; side < 2; ++side) {
        Value legs[AlongX::first_radix];
        LARMOR_UNROLL
        for (int r = 0; r < AlongX::first_radix; ++r) {
          const Value derivative{static_cast<Real>(side == 0 ? -n : n),
                                 static_cast<Real>(RadialModes::number(j, r))};
          legs[r] = RadialModes::is_padding(r) ? Value{} : derivative * modes[r];
        }
        transform.begin_from_modes(2 * i + side, j, twiddles, legs);
      }
    });
    transform.template middle_passes<to_real_space, 2 * lines>(block_);
    transform.template share<2 * lines, AlongX::last_count>([&](unsigned signal, int k) {
      const unsigned line = first_line + signal / 2;
      const int n = line / signals;
      const int side = signal % 2;
      if (!exists(line) || (n == 0 && side == 1)) return;
      Value legs[AlongX::last_radix];
      transform.end_in_real_space(signal, k, legs);
      Value* out = row(line % signals, side == 0 ? n : -n);
      const Real sign = n == 0 ? 0 : 1 - 2 * side;
      LARMOR_UNROLL
      for (int r = 0; r < AlongX::last_radix; ++r) {
        out[place(r / legs_per_part, k + r % legs_per_part * AlongX::last_count)] = {
            legs[r].re, sign * legs[r].im};
      }
    });
  }

  // Padding is read from the nearest mode and then dropped, so that no branch separates the loads.
  LARMOR_INLINE void load_modes(int signal, int n, int j,
                                Value (&modes)[AlongX::first_radix]) const {
    const BracketTask& task = in_.task;
    PhaseSpaceView space = task.space;
    space.n_field = n_field;
    const int pair = task.first_pair + velocity_ / 2;
    const int member = velocities == 2 ? signal % 2 : velocity_ % 2;
    const auto fill = [&](auto value) {
      LARMOR_UNROLL
      for (int r = 0; r < AlongX::first_radix; ++r) {
        if (RadialModes::is_padding(r)) continue;
        const bool kept = RadialModes::is_kept(j, r);
        const int p = kept ? RadialModes::number(j, r) + n_radial / 2 : 0;
        const Value mode = complex_cast<Real>(value(Contiguous<Lane>{first_point(n) + p}));
        modes[r] = kept ? mode : Value{};
      }
    };
    if (signal < velocities) {
      fill([&](auto read) { return read(space.slice(task.h, 2 * pair + member)); });
    } else {
      const double sign = member == 0 ? 1 : -1;
      fill([&](auto read) {
        const auto chi = space.potential(read, task.fields, pair, theta_);
        return chi.even + sign * chi.odd;
      });
    }
  }

  // Threads run along x, so that loads coalesce. The product replaces the first signal.
  LARMOR_INLINE void multiply_along_y(int first_column) const {
    const AlongY transform(block_, in_.y_twiddles);
    const int column = first_column + block_.thread % AlongY::columns;
    const bool exists = part_width % AlongY::columns == 0 || column < part_width;
    const bool multiplies =
        AlongY::lanes == AlongY::last_count || transform.lane < AlongY::last_count;

    // Each part's real product enters as the imaginary part, and pushes the last one's along.
    Value product[AlongY::last_radix] = {};
#ifdef __CUDA_ARCH__
#pragma unroll is_single ? 2 : 1  // two copies in double overflow the instruction cache
#endif
    for (int part = 0; part < 2; ++part) {
      if (part > 0) block_.sync();
      transform.template share<2, AlongY::first_count>([&](int is_chi, int j) {
        Value legs[AlongY::first_radix];
        LARMOR_UNROLL
        for (int r = 0; r < AlongY::first_radix; ++r) {
          legs[r] = {};
          if (!exists || !ToroidalModes::is_kept(j, r)) continue;
          const Value* entry =
              row(velocities * is_chi, ToroidalModes::number(j, r)) + place(part, column);
          legs[r] = read_row(entry);
          if (!stays_in_cache && part == 0) OneLane::prefetch(entry + place(1, 0));
        }
        transform.begin_from_modes(is_chi, j, transform.first_twiddles(j), legs);
      });
      transform.template middle_passes<to_real_space, 2>(block_);
      if constexpr (velocities == 2) {
        discard_columns<2 * n_toroidal - 1>(2 + part, first_column);
        if (part > 0) discard_columns<2 * n_toroidal - 1>(part, first_column);
      } else if (part > 0) {
        discard_columns<2 * n_toroidal - 1>(1, first_column);
        discard_columns<n_toroidal - 1>(0, first_column);
      }
      if (!multiplies) continue;

      Value h[AlongY::last_radix];
      Value chi[AlongY::last_radix];
      transform.end_in_real_space(0, transform.lane, h);
      transform.end_in_real_space(1, transform.lane, chi);
      LARMOR_UNROLL
      for (int r = 0; r < AlongY::last_radix; ++r) {
        product[r] = {product[r].im, h[r].re * chi[r].im - h[r].im * chi[r].re};
      }
    }
    if (multiplies) transform.begin_from_real_space(0, transform.lane, product);
    transform.template middle_passes<to_modes, 1>(block_);
    transform.template share<1, AlongY::first_count>([&](int signal, int j) {
      Value legs[AlongY::first_radix];
      transform.end_in_modes(signal, j, legs);
      LARMOR_UNROLL
      for (int r = 0; r < AlongY::first_radix; ++r) {
        if (exists && ToroidalModes::is_kept(j, r)) {
          product_at(ToroidalModes::number(j, r), column) = legs[r];
        }
      }
    });
  }

  // One velocity's product is half as wide, so −n lies beside n and they fill whole cache lines.
  LARMOR_INLINE Value& product_at(int n, int column) const {
    if constexpr (velocities == 2) return row(0, n)[column];
    return row(0, n < 0 ? -n : n)[place(n < 0, column)];
  }

  // In so many rows from the lowest n, unless the block shares its cache lines with another.
  template <unsigned Rows>
  LARMOR_INLINE void discard_columns(int signal, int first_column) const {
    constexpr int width = AlongY::columns * 2 / velocities;
    if constexpr (width % per_line == 0 && Rows > 0) {
      constexpr unsigned across = width / per_line;
      LARMOR_ROLLED
      for (unsigned i = block_.thread; i < Rows * across; i += threads) {
        const int x = place(0, first_column) + i % across * per_line;
        if (x < row_size) Block::discard(row(signal, 1 - n_toroidal + i / across) + x);
      }
    }
  }

  static LARMOR_INLINE int lines_from(int first_n) {
    const bool is_full = n_toroidal % gathered == 0 || first_n + gathered <= n_toroidal;
    return is_full ? gathered : n_toroidal - first_n;
  }

  // A line is both parts in one n. Their modes are left in shared memory.
  LARMOR_INLINE void to_modes_along_x(int first_n) const {
    const AlongX transform(block_, in_.x_twiddles);
    transform.template share<gathered, AlongX::last_count>([&](int i, int k) {
      if (i >= lines_from(first_n)) return;
      Value legs[velocities][AlongX::last_radix];
      LARMOR_UNROLL
      for (int r = 0; r < legs_per_part; ++r) {
        const int x = k + r * AlongX::last_count;
        const Value positive = read_row(&product_at(first_n + i, x));
        const Value negative = conj(read_row(&product_at(-first_n - i, x)));
        legs[0][r] = positive + negative;
        legs[velocities - 1][AlongX::last_radix - legs_per_part + r] = times_i(negative - positive);
      }
      LARMOR_UNROLL
      for (int velocity = 0; velocity < velocities; ++velocity) {
        transform.begin_from_real_space(velocities * i + velocity, k, legs[velocity]);
      }
    });
    transform.template middle_passes<to_modes, 2 * lines>(block_);
    transform.template share<2 * lines, row_size / per_line>([&](int signal, int k) {
      const int n = first_n + signal / velocities;
      if (n < n_toroidal) Block::discard(row(0, signal % velocities == 0 ? n : -n) + k * per_line);
    });
    transform.template share<2 * lines, AlongX::first_count>([&](int signal, int j) {
      Value legs[AlongX::first_radix];
      transform.end_in_modes(signal, j, legs);
      LARMOR_UNROLL
      for (int r = 0; r < AlongX::first_radix; ++r) {
        if (!RadialModes::is_padding(r))
          transform.at(signal, j + r * AlongX::first_count) = legs[r];
      }
    });
    block_.sync();
  }

  static LARMOR_INLINE auto update_lane() {
    if constexpr (updates_in_floats) {
      return InFloats<Lane>{};
    } else {
      return Lane{};
    }
  }

  template <class Lanes>
  LARMOR_INLINE Complex update_state(int first_n, Lanes lanes) const {
    constexpr double scale = 0.5 / AlongX::length / AlongY::length;
    constexpr int together = Config::layout().updated_together();
    constexpr unsigned chunk = together * threads;
    constexpr unsigned chunks = (gathered * n_radial + chunk - 1) / chunk;
    constexpr bool all_exist = n_toroidal % gathered == 0 && gathered * n_radial % chunk == 0;
    const BracketTask& task = in_.task;
    const AlongX transform(block_, in_.x_twiddles);

    Complex norms{};
    LARMOR_ROLLED
    for (unsigned round = 0; round < velocities * chunks; ++round) {
      const int velocity = round / chunks;
      const int first = round % chunks * chunk + block_.thread;
      const auto exists = [&](int i) {
        return all_exist || first + i * threads < lines_from(first_n) * n_radial;
      };
      const Offset in_batch = task.in_batch(velocity_ + velocity) + (first_point(first_n) + first);
      typename Lanes::Value linear[together] = {};
      LARMOR_UNROLL
      for (int i = 0; i < together; ++i) {
        if (task.linear_terms.is_null() || !exists(i)) continue;
        linear[i] = Lanes::load(task.linear_terms + in_batch + i * threads);
      }
      const auto sizes = task.update.template apply_to_several<together, most_sources>(
          lanes, task.in_state(0) + in_batch, threads, exists, [&](int i) {
            const unsigned mode = first + i * threads;
            const int line = mode / n_radial;
            const int p = mode % n_radial;
            const int number = p - n_radial / 2;
            const Value bracket = transform.at(velocities * line + velocity,
                                               number < 0 ? number + AlongX::length : number);
            const double strength = scale * task.strength_at(first_n + line, p);
            return linear[i] + strength * complex_cast<typename Lanes::Real>(bracket);
          });
      norms += complex_cast<double>(sizes);
    }
    return norms;
  }

  const Block& block_;
  const BracketArguments& in_;
  int velocity_;  // the plane's first, in the batch
  int theta_;
  Value* rows_;
};

}  // namespace larmor
