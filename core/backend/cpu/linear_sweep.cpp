#include "backend/cpu/linear_sweep.hpp"

#include <algorithm>
#include <vector>

#include "backend/cpu/instruction_set.hpp"
#include "backend/cpu/simd_lanes.hpp"
#include "backend/cpu/thread_share.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

using Kernel = EvaluateLinearTerms;
constexpr int reach = Kernel::reach;
constexpr int kept = 8;  // θ

// One velocity pair and toroidal mode, at all θ and p.
struct PairAndMode {
  int pair_in_batch;
  int n;
};

// The derivative is antisymmetric and the filter symmetric. at(d) is the terms at d further in θ.
template <class Value, class At>
LARMOR_INLINE Value apply_stencil(const Kernel& kernel, At at, Value Both<Value>::*sign) {
  Value streamed = at(0).local.*sign;
  Value damped = kernel.filter[reach] * at(0).filtered.*sign;
  LARMOR_UNROLL
  for (int d = 1; d <= reach; ++d) {
    streamed -= kernel.derivative[reach + d] * (at(d).advected.*sign - at(-d).advected.*sign);
    damped += kernel.filter[reach + d] * (at(d).filtered.*sign + at(-d).filtered.*sign);
  }
  return streamed - damped;
}

// Consecutive θ lie too far apart for the hardware to foresee, so each sweep fetches for the next.
template <class Lanes>
LARMOR_INLINE void prefetch(const Kernel& kernel, PairAndMode here, bool with_fields, int theta,
                            int p) {
  const PhaseSpaceView& space = kernel.space;
  const int pair = kernel.batch.first + here.pair_in_batch;
  const int point = space.row_start(theta, here.n) + p;
  space.prefetch(Lanes{}, kernel.state.h, pair, point);
  if (!with_fields) return;
  for (int f = 0; f < space.n_field; ++f)
    Lanes::prefetch(space.slice(kernel.state.fields, f) + point);
  Lanes::prefetch(space.slice(kernel.state.upwind_moment, space.pairs[pair].species) + point);
}

template <class Lanes, int Vectors>
void sweep_strip(const Kernel& kernel, PairAndMode here, PairAndMode next, int first_p) {
  using Value = typename Lanes::Value;
  using Terms = Kernel::Terms<Value>;
  const PhaseSpaceView& space = kernel.space;
  const int pair = kernel.batch.first + here.pair_in_batch;
  const int n = here.n;
  const Kernel::AlongLine line = kernel.along_line(here.pair_in_batch, n);
  const int count =
      Vectors == 1 ? 1 : std::min(Vectors, divide_up(space.n_radial - first_p, Lanes::width));
  // A row's last vector may overlap the one before it.
  const auto p_of = [&](int i) {
    return std::min(first_p + i * Lanes::width, space.n_radial - Lanes::width);
  };

  Terms recent[Vectors][kept];
  const auto terms_at = [&](int i, int t) -> Terms& {
    return recent[i][static_cast<unsigned>(t) % kept];
  };
  for (int t = -reach; t < space.n_theta + reach; ++t) {
    if (t >= 0 && t < space.n_theta) {
      for (int i = 0; i < count; ++i) {
        terms_at(i, t) = kernel.terms_inside(Lanes{}, line, t, p_of(i));
      }
    } else if (t >= -kernel.stencil_reach && t < space.n_theta + kernel.stencil_reach) {
      for (int i = 0; i < count; ++i) {
        terms_at(i, t) = kernel.terms_beyond(Lanes{}, line, t, p_of(i));
      }
    } else {
      for (int i = 0; i < count; ++i) terms_at(i, t) = Terms{};
    }

    const int theta = t - reach;
    if (theta < 0) continue;
    const double scale = kernel.local[theta * space.n_pairs + pair].inverse_g_theta;
    const StatePointer out =
        space.slice(kernel.out, 2 * here.pair_in_batch) + space.row_start(theta, n);
    for (int i = 0; i < count; ++i) {
      prefetch<Lanes>(kernel, next, next.n != n, theta, p_of(i));
      const auto at = [&](int d) -> const Terms& { return terms_at(i, theta + d); };
      Lanes::store(out + p_of(i), scale * apply_stencil(kernel, at, &Both<Value>::plus));
      Lanes::store(space.slice(out, 1) + p_of(i),
                   scale * apply_stencil(kernel, at, &Both<Value>::minus));
    }
  }
}

// Threads share out the pairs, as in the kernels that follow. Pairs vary fastest, so that they find
// the fields in cache.
template <class Lanes, int Vectors>
void sweep(const Kernel& kernel) {
  const int n_toroidal = kernel.space.n_toroidal;
  share_among_threads(Offset{kernel.batch.count} * n_toroidal, [&](Offset first, Offset end) {
    std::vector<PairAndMode> work;
    for (int n = 0; n < n_toroidal; ++n) {
      for (int pair = static_cast<int>(first / n_toroidal); pair * n_toroidal + n < end; ++pair) {
        if (pair * n_toroidal + n >= first) work.push_back({pair, n});
      }
    }
    vectorised([kernel, &work] {
      for (std::size_t i = 0; i < work.size(); ++i) {
        for (int p = 0; p < kernel.space.n_radial; p += Vectors * Lanes::width) {
          sweep_strip<Lanes, Vectors>(kernel, work[i], work[std::min(i + 1, work.size() - 1)], p);
        }
      }
    });
  });
}

}  // namespace

void sweep_linear_terms(const Kernel& kernel) {
  with_stored_type(kernel.precision(), [&]<class Stored>(Stored) {
    // So short a strip would not repay setting up each θ's coefficients for it.
    if (kernel.space.n_radial <= 2 * SimdLanes::width) return sweep<SimdLanesOf<Stored>, 1>(kernel);
    sweep<SimdLanesOf<Stored>, 8>(kernel);
  });
}

}  // namespace larmor
