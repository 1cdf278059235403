#include "backend/cpu/cpu_bracket.hpp"

#include <omp.h>

#include <algorithm>
#include <vector>

#include "backend/cpu/simd_transform.hpp"

namespace larmor {
namespace {

using Real = SimdLanes::Real;
using Value = SimdLanes::Value;
constexpr int width = SimdLanes::width;

// h and χ for ξ > 0, then for ξ < 0.
constexpr int signals = 4;
static_assert(signals == width);

// One thread's bracket of one velocity pair at one θ, which stays in that thread's cache. The SIMD
// lanes hold the four signals in step 1, four x in step 2, and two n of both velocities in step 3.
class Plane {
 public:
  explicit Plane(const BracketShape& shape)
      : n_radial_(shape.n_radial),
        n_toroidal_(shape.n_toroidal),
        x_(shape.min_x_length(), true),
        y_(shape.min_y_length(), false),
        modes_(n_radial_ + width),
        line_(std::max(2 * x_.length(), signals * y_.length())),
        rows_(static_cast<std::size_t>(x_.length()) * (2 * n_toroidal_ - 1)) {}

  template <class Stored>
  Complex advance(const BracketTask& task, int pair_in_batch, int theta) {
    for (int n = 0; n < n_toroidal_; ++n) {
      load_row<Stored>(task, task.first_pair + pair_in_batch, theta, n);
      differentiate_along_x(n);
    }
    for (int tile = 0; tile < x_.length() / width; ++tile) multiply_along_y(tile);
    Complex norms{};
    for (int n = 0; n < n_toroidal_; n += 2) {
      return_along_x(n);
      norms += update_rows<Stored>(task, pair_in_batch, theta, n);
    }
    return norms;
  }

 private:
  // The four signals in row n, which may be negative, for four x.
  Value* at(int tile, int n) {
    return &rows_[(static_cast<std::size_t>(tile) * (2 * n_toroidal_ - 1) + n_toroidal_ - 1 + n) *
                  signals];
  }

  int x_position(int p) const {
    const int number = p - n_radial_ / 2;
    return number < 0 ? number + x_.length() : number;
  }

  template <class Stored>
  void load_row(const BracketTask& task, int pair, int theta, int n) {
    const PhaseSpaceView& space = task.space;
    for (int p = 0; p < n_radial_; p += width) {
      const ZeroPadded<SimdLanesOf<Stored>> read{space.row_start(theta, n), p, n_radial_};
      const auto h = space.distribution(read, task.h, pair);
      const auto chi = space.potential(read, task.fields, pair, theta).both();
      Value block[width] = {h.plus, chi.plus, h.minus, chi.minus};
      SimdLanes::transpose(block);
      std::copy_n(block, width, &modes_[p]);
    }
  }

  void differentiate_along_x(int n) {
    const int length = x_.length();
    Value* positive = line_.data();
    Value* negative = positive + length;
    for (Value* signal : {positive, negative}) {
      std::fill(signal + (n_radial_ + 1) / 2, signal + length - n_radial_ / 2, Value{});
    }
    for (int p = 0; p < n_radial_; ++p) {
      const int number = p - n_radial_ / 2;
      const Value along_x = static_cast<double>(number) * times_i(modes_[p]);
      const Value along_y = static_cast<double>(n) * modes_[p];
      positive[x_position(p)] = along_x - along_y;
      negative[x_position(p)] = along_x + along_y;
    }
    x_.to_real_space(positive);
    store_row(positive, n, n == 0 ? 0 : 1);
    if (n == 0) return;
    x_.to_real_space(negative);
    store_row(negative, -n, -1);
  }

  void store_row(const Value* signal, int n, double imaginary_factor) {
    for (int tile = 0; tile < x_.length() / width; ++tile) {
      Value block[width];
      LARMOR_UNROLL
      for (int i = 0; i < width; ++i) {
        block[i] = {signal[tile * width + i].re, imaginary_factor * signal[tile * width + i].im};
      }
      SimdLanes::transpose(block);
      Value* row = at(tile, n);
      LARMOR_UNROLL
      for (int s = 0; s < signals; ++s) row[s] = block[s];
    }
  }

  void multiply_along_y(int tile) {
    const int length = y_.length();
    const Value* rows = at(tile, 0);
    for (int s = 0; s < signals; ++s) {
      Value* signal = &line_[s * length];
      for (int n = 0; n < n_toroidal_; ++n) signal[n] = rows[n * signals + s];
      for (int n = n_toroidal_; n <= length - n_toroidal_; ++n) signal[n] = Value{};
      for (int n = 1; n < n_toroidal_; ++n) signal[length - n] = rows[-n * signals + s];
      y_.to_real_space(signal);
    }
    Value* product = line_.data();
    const auto cross = [&](int first) {
      const Value& h = product[first];
      const Value& chi = product[first + length];
      return h.re * chi.im - h.im * chi.re;
    };
    for (int y = 0; y < length; ++y) product[y] = {cross(y), cross(y + 2 * length)};
    y_.to_modes(product);
    for (int n = 1 - n_toroidal_; n < n_toroidal_; ++n)
      *at(tile, n) = product[n < 0 ? n + length : n];
  }

  void return_along_x(int first_n) {
    for (int tile = 0; tile < x_.length() / width; ++tile) {
      Value block[width];
      LARMOR_UNROLL
      for (int i = 0; i < 2; ++i) {
        const int n = std::min(first_n + i, n_toroidal_ - 1);
        const Value positive = *at(tile, n);
        const Value negative = conj(*at(tile, -n));
        block[2 * i] = positive + negative;
        block[2 * i + 1] = times_i(negative - positive);
      }
      SimdLanes::transpose(block);
      std::copy_n(block, width, &line_[tile * width]);
    }
    x_.to_modes(line_.data());
  }

  template <class Stored>
  Complex update_rows(const BracketTask& task, int pair_in_batch, int theta, int first_n) {
    const double scale = 0.5 / x_.length() / y_.length();
    const int count = 2 * std::min(2, n_toroidal_ - first_n);
    for (int p = 0; p < n_radial_; ++p) {
      const double first = scale * task.strength_at(first_n, p);
      const double second = scale * task.strength;
      modes_[p] = Real{first, first, second, second} * line_[x_position(p)];
    }
    const auto update = [&](auto lanes, int lane, int p, const auto& bracket) {
      const int velocity = 2 * pair_in_batch + lane % 2;
      const int point = task.space.row_start(theta, first_n + lane / 2) + p;
      auto slope = bracket;
      if (!task.linear_terms.is_null())
        slope += lanes.load(task.linear_terms + task.in_batch(velocity) + point);
      return task.update.apply(lanes, task.in_state(velocity) + point, slope);
    };

    Value vector_norms{};
    int p = 0;
    for (; p + width <= n_radial_; p += width) {
      Value block[width];
      std::copy_n(&modes_[p], width, block);
      SimdLanes::transpose(block);
      for (int lane = 0; lane < count; ++lane)
        vector_norms += update(SimdLanesOf<Stored>{}, lane, p, block[lane]);
    }
    Complex norms{};
    for (int lane = 0; lane < width; ++lane)
      norms += {vector_norms.re[lane], vector_norms.im[lane]};
    for (; p < n_radial_; ++p) {
      for (int lane = 0; lane < count; ++lane) {
        norms +=
            update(OneLaneOf<Stored>{}, lane, p, Complex{modes_[p].re[lane], modes_[p].im[lane]});
      }
    }
    return norms;
  }

  int n_radial_;
  int n_toroidal_;
  SimdTransform x_;
  SimdTransform y_;
  std::vector<Value> modes_;
  std::vector<Value> line_;
  std::vector<Value> rows_;
};

class CpuBracket final : public Bracket {
 public:
  explicit CpuBracket(const BracketShape& shape)
      : planes_(std::min(omp_get_max_threads(), shape.max_pairs * shape.n_theta), Plane(shape)) {}

  void advance(const BracketTask& task, Complex* norms) override {
    const int count = task.n_pairs * task.n_theta;
    norms_.resize(count);
#pragma omp parallel for schedule(dynamic) num_threads(planes_.size())
    for (int i = 0; i < count; ++i) {
      norms_[i] = with_stored_type(task.h.precision(), [&]<class Stored>(Stored) {
        return planes_[omp_get_thread_num()].advance<Stored>(task, i % task.n_pairs,
                                                             task.first_theta + i / task.n_pairs);
      });
    }
    if (!task.update.is_last) return;
    for (const Complex& share : norms_) *norms += share;
  }

 private:
  std::vector<Plane> planes_;
  std::vector<Complex> norms_;
};

}  // namespace

std::unique_ptr<Bracket> make_cpu_bracket(const BracketShape& shape) {
  return std::make_unique<CpuBracket>(shape);
}

}  // namespace larmor
