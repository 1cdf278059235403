#pragma once

#include "backend/cuda/shared_transform.hpp"
#include "nonlinear/bracket_task.hpp"

namespace larmor {

struct BracketArguments {
  BracketTask task;
  const Complex* x_twiddles;
  const Complex* y_twiddles;
  Complex* rows;   // [θ][pair][signal][n from 1 − n_toroidal][x]
  Complex* norms;  // one for each thread of the third kernel
};

// The three steps of Bracket as GPU kernels, compiled at run time for Config::layout(). They are
// bound by memory: for each value of h they move 7.25, 7.5 and 2.5 values, plus the stage update's.
template <class Config>
class BracketKernels {
 public:
  // A line is one signal (h or χ of one velocity) in one (θ, n). Velocities vary fastest, so that
  // they find the fields in cache.
  template <class Block>
  static LARMOR_INLINE void to_real_space_along_x(const Block& block, const BracketArguments& in) {
    const BracketTask& task = in.task;
    const AlongX transform(block, in.x_twiddles);
    const auto line_at = [&](int i) { return Line(block.index * lines + i, signals, task); };

    transform.template share<lines, AlongX::first_count>([&](int i, int j) {
      const Line line = line_at(i);
      if (!line.exists) return;
      Complex modes[AlongX::first_radix];
      load_modes(task, line, j, modes);
      LARMOR_UNROLL
      for (int side = 0; side < 2; ++side) {
        Complex legs[AlongX::first_radix];
        LARMOR_UNROLL
        for (int r = 0; r < AlongX::first_radix; ++r) {
          const Complex derivative{static_cast<double>(side == 0 ? -line.n : line.n),
                                   static_cast<double>(RadialModes::number(j, r))};
          legs[r] = RadialModes::is_padding(r) ? Complex{} : derivative * modes[r];
        }
        transform.begin_from_modes(2 * i + side, j, legs);
      }
    });
    transform.template middle_passes<to_real_space, 2 * lines>(block);
    transform.template share<2 * lines, AlongX::last_count>([&](int signal, int k) {
      const Line line = line_at(signal / 2);
      const int side = signal % 2;
      if (!line.exists || (line.n == 0 && side == 1)) return;
      Complex legs[AlongX::last_radix];
      transform.end_in_real_space(signal, k, legs);
      Complex* row = row_of(in, line.plane, line.part, side == 0 ? line.n : -line.n) + k;
      const double sign = line.n == 0 ? 0 : 1 - 2 * side;
      LARMOR_UNROLL
      for (int r = 0; r < AlongX::last_radix; ++r) {
        row[r * AlongX::last_count] = {legs[r].re, sign * legs[r].im};
      }
    });
  }

  // Threads run along x, so that loads coalesce. The product replaces the first signal.
  template <class Block>
  static LARMOR_INLINE void multiply_along_y(const Block& block, const BracketArguments& in) {
    const AlongY transform(block, in.y_twiddles);
    const unsigned column = block.index * AlongY::columns + block.thread % AlongY::columns;
    const int plane = column / AlongX::length;
    const bool exists = plane < in.task.n_pairs * in.task.n_theta;
    Complex* const centre = row_of(in, exists ? plane : 0, 0, 0) + column % AlongX::length;

    Complex product[AlongY::last_radix];
    LARMOR_UNROLL
    for (int velocity = 0; velocity < 2; ++velocity) {
      if (velocity > 0) block.sync();
      transform.template share<2, AlongY::first_count>([&](int signal, int j) {
        const Complex* source = centre + (2 * velocity + signal) * signal_size;
        Complex legs[AlongY::first_radix];
        LARMOR_UNROLL
        for (int r = 0; r < AlongY::first_radix; ++r) {
          legs[r] = {};
          if (!exists || !ToroidalModes::is_kept(j, r)) continue;
          const Complex* entry = source + ToroidalModes::number(j, r) * AlongX::length;
          legs[r] = *entry;
          if (velocity == 0) OneLane::prefetch(entry + 2 * signal_size);
        }
        transform.begin_from_modes(signal, j, legs);
      });
      transform.template middle_passes<to_real_space, 2>(block);

      Complex h[AlongY::last_radix];
      Complex chi[AlongY::last_radix];
      transform.end_in_real_space(0, transform.lane, h);
      transform.end_in_real_space(1, transform.lane, chi);
      LARMOR_UNROLL
      for (int r = 0; r < AlongY::last_radix; ++r) {
        (velocity == 0 ? product[r].re : product[r].im) = h[r].re * chi[r].im - h[r].im * chi[r].re;
      }
    }
    transform.begin_from_real_space(0, transform.lane, product);
    transform.template middle_passes<to_modes, 1>(block);
    transform.template share<1, AlongY::first_count>([&](int signal, int j) {
      Complex legs[AlongY::first_radix];
      transform.end_in_modes(signal, j, legs);
      LARMOR_UNROLL
      for (int r = 0; r < AlongY::first_radix; ++r) {
        if (exists && ToroidalModes::is_kept(j, r)) {
          centre[ToroidalModes::number(j, r) * AlongX::length] = legs[r];
        }
      }
    });
  }

  // A line is both velocities of a pair in one (θ, n).
  template <class Block>
  static LARMOR_INLINE void to_modes_along_x(const Block& block, const BracketArguments& in) {
    const BracketTask& task = in.task;
    const AlongX transform(block, in.x_twiddles);
    const auto line_at = [&](int i) { return Line(block.index * lines + i, 1, task); };

    constexpr int per_sector = 2;
    transform.template share<2 * lines, (n_radial + 1) / per_sector>([&](int signal, int sector) {
      const Line line = line_at(signal / 2);
      if (!line.exists) return;
      const int velocity = 2 * line.pair + signal % 2;
      const int point = line.first_point() + sector * per_sector;
      if (!task.linear_terms.is_null())
        OneLane::prefetch(task.linear_terms + task.in_batch(velocity) + point);
      task.update.prefetch(OneLane{}, task.in_state(velocity) + point);
    });
    transform.template share<lines, AlongX::last_count>([&](int i, int k) {
      const Line line = line_at(i);
      if (!line.exists) return;
      Complex plus[AlongX::last_radix];
      Complex minus[AlongX::last_radix];
      LARMOR_UNROLL
      for (int r = 0; r < AlongX::last_radix; ++r) {
        const Complex positive = row_of(in, line.plane, 0, line.n)[k + r * AlongX::last_count];
        const Complex negative =
            conj(row_of(in, line.plane, 0, -line.n)[k + r * AlongX::last_count]);
        plus[r] = positive + negative;
        minus[r] = times_i(negative - positive);
      }
      transform.begin_from_real_space(2 * i, k, plus);
      transform.begin_from_real_space(2 * i + 1, k, minus);
    });
    transform.template middle_passes<to_modes, 2 * lines>(block);

    Complex norms{};
    transform.template share<2 * lines, AlongX::first_count>([&](int signal, int j) {
      const Line line = line_at(signal / 2);
      if (!line.exists) return;
      Complex legs[AlongX::first_radix];
      transform.end_in_modes(signal, j, legs);
      norms += update_modes(task, line, 2 * line.pair + signal % 2, j, legs);
    });
    if (task.update.is_last)
      in.norms[static_cast<Offset>(block.index) * x_threads + block.thread] = norms;
  }

 private:
  static constexpr int n_radial = Config::layout().n_radial;
  static constexpr int n_toroidal = Config::layout().n_toroidal;
  static constexpr int n_field = Config::layout().n_field;
  static constexpr int lines = Config::layout().lines;
  static constexpr int x_threads = Config::layout().x_threads;
  static constexpr int signals = BracketLayout::signals;
  static constexpr int signal_size = Config::layout().signal_size();

  struct XAxis {
    static LARMOR_INLINE constexpr SharedAxis value() { return Config::layout().x; }
  };
  struct YAxis {
    static LARMOR_INLINE constexpr SharedAxis value() { return Config::layout().y; }
  };
  using AlongX = SharedTransform<XAxis, x_threads>;
  using AlongY = SharedTransform<YAxis, Config::layout().y_threads()>;

  // The mode numbers from Lowest to Highest on leg r of first-pass butterfly j. What depends on r
  // alone is settled when compiling.
  template <class Transform, int Lowest, int Highest>
  struct Modes {
    static constexpr int count = Transform::first_count;

    static LARMOR_INLINE constexpr bool may_be_positive(int r) { return r * count <= Highest; }
    static LARMOR_INLINE constexpr bool is_padding(int r) {
      return !may_be_positive(r) && (r + 1) * count <= Transform::length + Lowest;
    }
    static LARMOR_INLINE constexpr bool is_full(int r) {
      return (r + 1) * count <= Highest + 1 || r * count >= Transform::length + Lowest;
    }
    static LARMOR_INLINE int number(int j, int r) {
      const int index = j + r * count;
      const bool positive = may_be_positive(r) && (is_full(r) || index <= Highest);
      return positive ? index : index - Transform::length;
    }
    static LARMOR_INLINE bool is_kept(int j, int r) {
      return is_full(r) || (!is_padding(r) && number(j, r) >= Lowest);
    }
  };
  using RadialModes = Modes<AlongX, -(n_radial / 2), (n_radial - 1) / 2>;
  using ToroidalModes = Modes<AlongY, 1 - n_toroidal, n_toroidal - 1>;

  struct Line {
    LARMOR_INLINE Line(unsigned index, unsigned parts, const BracketTask& task)
        : part(index % parts),
          pair(index / parts % task.n_pairs),
          n(index / parts / task.n_pairs % n_toroidal),
          theta(task.first_theta + index / parts / task.n_pairs / n_toroidal),
          plane((theta - task.first_theta) * task.n_pairs + pair),
          exists(theta < task.first_theta + task.n_theta) {}

    LARMOR_INLINE int first_point() const { return (theta * n_toroidal + n) * n_radial; }

    int part;
    int pair;  // in the batch
    int n;
    int theta;
    int plane;
    bool exists;
  };

  static LARMOR_INLINE Complex* row_of(const BracketArguments& in, int plane, int signal, int n) {
    return in.rows + (static_cast<Offset>(plane) * signals + signal) * signal_size +
           (n_toroidal - 1 + n) * AlongX::length;
  }

  // Padding is read from the nearest mode and then dropped, so that no branch separates the loads.
  static LARMOR_INLINE void load_modes(const BracketTask& task, const Line& line, int j,
                                       Complex (&modes)[AlongX::first_radix]) {
    PhaseSpaceView space = task.space;
    space.n_field = n_field;
    const int pair = task.first_pair + line.pair;
    const auto fill = [&](auto value) {
      LARMOR_UNROLL
      for (int r = 0; r < AlongX::first_radix; ++r) {
        if (RadialModes::is_padding(r)) continue;
        const bool kept = RadialModes::is_kept(j, r);
        const int p = kept ? RadialModes::number(j, r) + n_radial / 2 : 0;
        const Complex mode = value(Contiguous<OneLane>{line.first_point() + p});
        modes[r] = kept ? mode : Complex{};
      }
    };
    if (line.part % 2 == 0) {
      fill([&](auto read) { return read(space.slice(task.h, 2 * pair + line.part / 2)); });
    } else {
      const double sign = line.part < 2 ? 1 : -1;
      fill([&](auto read) {
        const auto chi = space.potential(read, task.fields, pair, line.theta);
        return chi.even + sign * chi.odd;
      });
    }
  }

  static LARMOR_INLINE Complex update_modes(const BracketTask& task, const Line& line, int velocity,
                                            int j, Complex (&legs)[AlongX::first_radix]) {
    constexpr double scale = 0.5 / AlongX::length / AlongY::length;
    const Offset in_batch = task.in_batch(velocity) + line.first_point();
    const auto mode = [&](int r) { return RadialModes::number(j, r) + n_radial / 2; };
    LARMOR_UNROLL
    for (int r = 0; r < AlongX::first_radix; ++r) {
      if (!RadialModes::is_kept(j, r)) continue;
      const Complex linear = task.linear_terms.is_null()
                                 ? Complex{}
                                 : OneLane::load(task.linear_terms + in_batch + mode(r));
      legs[r] = linear + scale * task.strength_at(line.n, mode(r)) * legs[r];
    }
    Complex norms{};
    LARMOR_UNROLL
    for (int r = 0; r < AlongX::first_radix; ++r) {
      if (!RadialModes::is_kept(j, r)) continue;
      norms += task.update.apply(OneLane{}, task.in_state(velocity) + line.first_point() + mode(r),
                                 legs[r]);
    }
    return norms;
  }
};

}  // namespace larmor
