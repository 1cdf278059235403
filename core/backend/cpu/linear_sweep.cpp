#include "backend/cpu/linear_sweep.hpp"

#include <algorithm>

#include "backend/cpu/instruction_set.hpp"
#include "backend/cpu/simd_lanes.hpp"
#include "backend/cpu/thread_share.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

using Kernel = EvaluateLinearTerms;
constexpr int reach = Kernel::reach;
constexpr double zeros_and_ones[2 * wide] = {0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1};

// Some vectors of radial modes of one velocity pair and toroidal mode, at all θ.
struct Strip {
  int pair_in_batch;
  int n;
  int first_p;
};

// Consecutive θ lie too far apart for the hardware to foresee.
template <class Lanes>
LARMOR_INLINE void prefetch(const Kernel& kernel, const Kernel::AlongLine& line, int point) {
  kernel.space.prefetch(Lanes{}, kernel.state.h, line.pair, point);
  kernel.prefetch_fields(Lanes{}, line, point);
}

template <class Lanes, int Vectors>
void sweep_strip(const Kernel& kernel, const Strip strip) {
  using Sum = Both<typename Lanes::Value>;
  const PhaseSpaceView& space = kernel.space;
  const int n = strip.n;
  const Kernel::AlongLine line = kernel.along_line(strip.pair_in_batch, n);
  const int count =
      Vectors == 1 ? 1 : std::min(Vectors, divide_up(space.n_radial - strip.first_p, Lanes::width));
  // A row's last vector may overlap the one before it.
  const auto p_of = [&](int i) {
    return std::min(strip.first_p + i * Lanes::width, space.n_radial - Lanes::width);
  };
  // A sum that is formed in place must not get the overlap twice.
  const StatePointer base = kernel.sum.base;
  const bool is_in_place = !base.is_null() && base.bytes() == kernel.out.bytes();
  const auto store = [&](int theta, int i, const Sum& sum) {
    const int added = is_in_place ? strip.first_p + i * Lanes::width - p_of(i) : 0;
    const int point = space.row_start(theta, n) + p_of(i);
    if (!base.is_null()) {
      const StatePointer next =
          space.slice(base, 2 * strip.pair_in_batch) + point + space.row_start(1, 0);
      Lanes::prefetch(next);
      Lanes::prefetch(space.slice(next, 1));
    }
    kernel.store(Lanes{}, strip.pair_in_batch, point,
                 kernel.scale_at(theta, line.pair) * Lanes::load(&zeros_and_ones[wide - added]),
                 sum);
  };

  // As θ index t comes, partial[i][j] belongs to t − reach + j.
  Sum partial[Vectors][2 * reach];
  const auto add_inside = [&](const Kernel& chosen, int t) {
    for (int i = 0; i < count; ++i) {
      prefetch<Lanes>(kernel, line, space.row_start(t + 1, n) + p_of(i));
      const auto inputs = chosen.load(Contiguous<Lanes>{space.row_start(t, n) + p_of(i)}, line);
      const auto terms = chosen.terms_inside(Lanes{}, inputs, line, t, p_of(i));
      Sum* sums = partial[i];
      if (t >= reach) store(t - reach, i, kernel.add(sums[0], terms, 2 * reach));
      LARMOR_UNROLL
      for (int j = 1; j < 2 * reach; ++j) {
        Sum sum = sums[j];
        if (j == reach) sum = {sum.plus + terms.local.plus, sum.minus + terms.local.minus};
        sums[j - 1] = kernel.add(sum, terms, 2 * reach - j);
      }
      sums[2 * reach - 1] = kernel.add(Sum{}, terms, 0);
    }
  };
  // Adds to the sums from `first` up to `end`, as they lie when θ index `coming` comes.
  const auto add_beyond = [&](int t, int coming, int first, int end) {
    for (int i = 0; i < count; ++i) {
      const auto terms = kernel.terms_beyond(Lanes{}, line, t, p_of(i));
      for (int j = first; j < end; ++j) {
        partial[i][j] = kernel.add(partial[i][j], terms, t - coming + 2 * reach - j);
      }
    }
  };
  // With these known to be absent, the loop has registers for its addresses.
  const bool is_plain =
      Vectors > 1 && kernel.wave.harmonics == 0 && kernel.state.removed_by_source == nullptr;
  Kernel plain = kernel;
  plain.wave.harmonics = 0;
  plain.state.removed_by_source = nullptr;

  for (int i = 0; i < count; ++i) {
    LARMOR_UNROLL
    for (Sum& sum : partial[i]) sum = Sum{};
  }
  for (int t = -kernel.stencil_reach; t < 0; ++t) add_beyond(t, 0, reach, 2 * reach + 1 + t);
  for (int t = 0; t < space.n_theta; ++t) is_plain ? add_inside(plain, t) : add_inside(kernel, t);
  for (int d = 0; d < kernel.stencil_reach; ++d) {
    add_beyond(space.n_theta + d, space.n_theta, d, reach);
  }
  for (int j = std::max(0, reach - space.n_theta); j < reach; ++j) {
    for (int i = 0; i < count; ++i) store(space.n_theta - reach + j, i, partial[i][j]);
  }
}

// Threads share out the pairs, as in the kernels that follow. Pairs vary faster than n, so that
// they find the fields in cache.
template <class Lanes, int Vectors>
void sweep(const Kernel& kernel) {
  const int n_toroidal = kernel.space.n_toroidal;
  share_among_threads(Offset{kernel.batch.count} * n_toroidal, [&](Offset first, Offset end) {
    vectorised<Lanes::width>([=] {
      for (int n = 0; n < n_toroidal; ++n) {
        for (int pair = static_cast<int>(first / n_toroidal); pair * n_toroidal + n < end; ++pair) {
          if (pair * n_toroidal + n < first) continue;
          for (int p = 0; p < kernel.space.n_radial; p += Vectors * Lanes::width) {
            sweep_strip<Lanes, Vectors>(kernel, {pair, n, p});
          }
        }
      }
    });
  });
}

}  // namespace

void sweep_linear_terms(const Kernel& kernel) {
  with_stored_type(kernel.precision(), [&]<class Stored>(Stored) {
    // So short a strip would not repay setting up each θ's coefficients for it.
    if (kernel.space.n_radial <= 2 * narrow) return sweep<SimdLanesOf<Stored, narrow>, 1>(kernel);
    with_vector_width(kernel.space.n_radial,
                      [&](auto width) { sweep<SimdLanesOf<Stored, width>, 16>(kernel); });
  });
}

}  // namespace larmor
