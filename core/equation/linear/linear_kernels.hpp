#pragma once

#include "equation/state/perturbation.hpp"

namespace larmor {

// Multiplying by a triangle wave in r, which shear amounts to, couples each radial mode to those an
// odd distance away:
//
//     TriangleWave[X](p) = Σ amplitude[l]·(X(p + 2l + 1) − X(p − 2l − 1))
struct TriangleWave {
  int harmonics;
  const double* amplitude;

  // value(d) is the quantity d radial modes further on.
  template <class Value>
  LARMOR_INLINE auto apply(Value value) const {
    decltype(value(0)) sum = {};
    for (int l = 0; l < harmonics; ++l) {
      const auto ahead = value(2 * l + 1);
      const auto behind = value(-2 * l - 1);
      sum.plus += amplitude[l] * (ahead.plus - behind.plus);
      sum.minus += amplitude[l] * (ahead.minus - behind.minus);
    }
    return sum;
  }
};

// out = − w·u·ξ·D[H] − UP_THETA·|w|·F[g̃]                        streaming
//       − i·(kx·Vx + ky·Vy)·H − (radial + toroidal damping)·h   drifts
//       − i·ky·ρ·(gₙ + g_T·(ε − 3/2) + flow shear·v∥)·χ         drive
//       + n·shearing rate·TriangleWave[h]                       E×B shear
//
// D is the derivative in θ and F the upwind filter, of g̃ = σ·g − J₀·σ^P·upwind_moment. "Linear
// terms" in docs/physics.md defines the rest.
//
// A thread walks one radial mode of one velocity pair along the field line and holds the stencil's
// partial sums in registers, so the distribution is read once and the result written once.
struct EvaluateLinearTerms {
  static constexpr int reach = 3;

  // A coefficient that is even ± odd for ξ ≷ 0.
  struct alignas(16) Parity {
    double even;
    double odd;
  };

  // Each is multiplied by G_θ, which makes the streaming speed constant along the walk.
  struct alignas(16) Local {
    Parity toroidal_drift;  // × n
    Parity radial_drift;    // × kx
    Parity drive;           // × n
    double toroidal_damping;
    double radial_damping;
    double g_theta;
    double inverse_g_theta;
  };

  struct Streaming {
    double speed;
    double dissipation;
  };

  struct Toroidal {
    Complex turn_phase;  // gained in one poloidal turn
    double number;
    double damping;
    int turn_shift;  // in p, in [0, n_radial)
  };

  // out = base + scale·(the terms + of_h·h). The base may be null, or `out` itself. Streaming
  // alone ignores of_h.
  struct Sum {
    StatePointer base;
    double scale;
    double of_h = 0;
  };

  PhaseSpaceView space;
  Perturbation state;
  Batch batch;
  const Local* local;          // [θ][pair]
  const Streaming* streaming;  // [species]
  const Toroidal* toroidal;    // [n]
  const double* kx;            // [p]; null for streaming alone
  const double* radial_damping;
  TriangleWave wave;
  double shearing_rate;
  int stencil_reach;
  double derivative[2 * reach + 1];
  double filter[2 * reach + 1];
  StatePointer out;  // [velocity in the batch][point]
  Sum sum;

  // Pairs vary faster than n, so that they find the fields in cache.
  Extent extent() const { return {space.n_radial, batch.count, space.n_toroidal}; }
  Precision precision() const { return out.precision(); }

  // What stays the same along the field line of one velocity pair and toroidal mode.
  struct AlongLine {
    int pair;
    int n;
    int species;
    double coupling;
    double speed;
    double upwind_strength;
    double upwind_correction;
    double number;
    double toroidal_damping;
  };

  template <class Value>
  struct Terms {
    Both<Value> advected;  // under the θ derivative
    Both<Value> filtered;  // under the upwind filter
    Both<Value> local;
  };

  LARMOR_INLINE AlongLine along_line(int pair_in_batch, int n) const {
    const int pair = batch.first + pair_in_batch;
    const VelocityPair& velocity = space.pairs[pair];
    const Streaming& stream = streaming[velocity.species];
    return {.pair = pair,
            .n = n,
            .species = velocity.species,
            .coupling = velocity.coupling,
            .speed = stream.speed * velocity.upwind_speed,
            .upwind_strength = stream.dissipation * velocity.upwind_speed,
            .upwind_correction = stream.dissipation * velocity.upwind_weight,
            .number = toroidal[n].number,
            .toroidal_damping = toroidal[n].damping};
  }

  // A CPU takes wide rows in another order; see sweep_linear_terms.
  template <class Lanes>
  requires(Lanes::width == 1) LARMOR_INLINE void operator()(Lanes lanes, int p, int pair_in_batch,
                                                            int n) const {
    using Value = typename Lanes::Value;
    const AlongLine line = along_line(pair_in_batch, n);

    // partial[j] belongs to θ index t − reach + j.
    Both<Value> partial[2 * reach] = {};
    const auto advance = [&](int t, const Terms<Value>& terms) {
      const Both<Value> complete = add(partial[0], terms, 2 * reach);
      LARMOR_UNROLL
      for (int j = 1; j < 2 * reach; ++j) partial[j - 1] = add(partial[j], terms, 2 * reach - j);
      partial[2 * reach - 1] = add(Both<Value>{}, terms, 0);
      partial[reach - 1].plus += terms.local.plus;
      partial[reach - 1].minus += terms.local.minus;

      if (t < reach) return;
      const int point = space.row_start(t - reach, n) + p;
      store(lanes, pair_in_batch, point, scale_at(t - reach, line.pair), complete);
      if (sum.base.is_null() || t + 1 >= space.n_theta + reach) return;
      const StatePointer next = sum.base + space.row_start(t + 1 - reach, n) + p;
      Lanes::bring_near(space.slice(next, 2 * pair_in_batch));
      Lanes::bring_near(space.slice(next, 2 * pair_in_batch + 1));
    };
    const auto prefetch = [&](int t, int mode) {
      space.prefetch(lanes, state.h, line.pair, space.row_start(t, n) + mode);
    };

    const int behind = p - toroidal[n].turn_shift;
    for (int d = 1; d <= stencil_reach; ++d) {
      prefetch(space.n_theta - d, behind < 0 ? behind + space.n_radial : behind);
    }
    for (int t = 0; t < reach && t < space.n_theta; ++t) prefetch(t, p);
    LARMOR_ROLLED
    for (int t = -stencil_reach; t < 0; ++t) advance(t, terms_beyond(lanes, line, t, p));
    auto coming = load(Contiguous<Lanes>{space.row_start(0, n) + p}, line);
    LARMOR_ROLLED
    for (int t = 0; t < space.n_theta; ++t) {
      // The next θ is loaded before this one's work, unless the shear needs those registers.
      const Contiguous<Lanes> next{space.row_start(t + 1 < space.n_theta ? t + 1 : t, n) + p};
      const auto inputs = coming;
      if (wave.harmonics == 0) coming = load(next, line);
      const auto terms = terms_inside(lanes, inputs, line, t, p);
      if (wave.harmonics != 0) coming = load(next, line);
      if (t + reach < space.n_theta) {
        prefetch(t + reach, p);
        // All pairs read the same fields, so a few can fetch them for the rest.
        if (pair_in_batch % 8 == 0) prefetch_fields(lanes, line, space.row_start(t + reach, n) + p);
      }
      if (!sum.base.is_null()) {
        Lanes::prefetch(space.slice(sum.base, 2 * pair_in_batch) + space.row_start(t, n) + p);
        Lanes::prefetch(space.slice(sum.base, 2 * pair_in_batch + 1) + space.row_start(t, n) + p);
      }
      // In a single mode few threads share the coefficients, so no other has fetched them.
      if (space.n_toroidal == 1 && t + 2 < space.n_theta) {
        const Local& later = local[(t + 2) * space.n_pairs + line.pair];
        Lanes::bring_near(&later.toroidal_drift);
        Lanes::bring_near(&later.drive);
        Lanes::bring_near(&later.g_theta);
      }
      advance(t, terms);
    }
    const int ahead = p + toroidal[n].turn_shift;
    for (int t = 0; t < stencil_reach; ++t) {
      bring_near(lanes, line,
                 space.row_start(t, n) + (ahead < space.n_radial ? ahead : ahead - space.n_radial));
    }
    LARMOR_ROLLED
    for (int t = space.n_theta; t < space.n_theta + reach; ++t) {
      const bool is_reached = t < space.n_theta + stencil_reach;
      advance(t, is_reached ? terms_beyond(lanes, line, t, p) : Terms<Value>{});
    }
  }

  LARMOR_INLINE double scale_at(int theta, int pair) const {
    return sum.scale * local[theta * space.n_pairs + pair].inverse_g_theta;
  }

  template <class Lanes, class Scale>
  LARMOR_INLINE void store(Lanes lanes, int pair_in_batch, int point, Scale scale,
                           const Both<typename Lanes::Value>& terms) const {
    Both<typename Lanes::Value> result{scale * terms.plus, scale * terms.minus};
    if (!sum.base.is_null()) {
      const auto base = space.distribution(Contiguous<Lanes>{point}, sum.base, pair_in_batch);
      result = {base.plus + result.plus, base.minus + result.minus};
    }
    space.store(lanes, out, pair_in_batch, point, result);
  }

  template <class Value>
  struct Sample {
    Both<Value> h;
    Both<Value> chi;
    Both<Value> big_h;
    Terms<Value> terms;
  };

  template <class Lanes>
  struct Periodic {
    int row;
    int p;
    int n_radial;

    template <class Array>
    LARMOR_INLINE auto operator()(Array array) const {
      return Lanes::load_periodic(array + row, p, n_radial);
    }
  };

  template <class Value>
  LARMOR_INLINE Both<Value> add(const Both<Value>& part, const Terms<Value>& terms, int k) const {
    return {part.plus - derivative[k] * terms.advected.plus - filter[k] * terms.filtered.plus,
            part.minus - derivative[k] * terms.advected.minus - filter[k] * terms.filtered.minus};
  }

  template <class Lanes>
  LARMOR_INLINE void prefetch_fields(Lanes /*lanes*/, const AlongLine& line, int point) const {
    Lanes::prefetch(space.slice(state.upwind_moment, line.species) + point);
    Lanes::prefetch(state.fields + point);
    if (space.n_field > 1) Lanes::prefetch(space.slice(state.fields, 1) + point);
  }

  template <class Lanes>
  LARMOR_INLINE void bring_near(Lanes /*lanes*/, const AlongLine& line, int point) const {
    Lanes::bring_near(space.slice(state.h, 2 * line.pair) + point);
    Lanes::bring_near(space.slice(state.h, 2 * line.pair + 1) + point);
    Lanes::bring_near(space.slice(space.bessel_zero, line.pair) + point);
    Lanes::bring_near(space.slice(state.upwind_moment, line.species) + point);
    Lanes::bring_near(state.fields + point);
    if (space.n_field > 1) Lanes::bring_near(space.slice(state.fields, 1) + point);
    if (space.n_field < 3) return;
    Lanes::bring_near(space.slice(state.fields, 2) + point);
    Lanes::bring_near(space.slice(space.bessel_disc, line.pair) + point);
  }

  template <class Real>
  struct Inputs {
    Both<ComplexOf<Real>> h;
    GyroAverage<Real> average;
    FieldValues<ComplexOf<Real>> fields;
    ComplexOf<Real> upwind_moment;
  };

  template <class Read>
  LARMOR_INLINE auto load(Read read, const AlongLine& line) const {
    return Inputs<decltype(read(space.bessel_zero))>{
        space.distribution(read, state.h, line.pair), space.gyro_average(read, line.pair),
        space.fields_at(read, state.fields), read(space.slice(state.upwind_moment, line.species))};
  }

  template <class Lanes, class Real>
  LARMOR_INLINE auto sample(Lanes lanes, const Inputs<Real>& inputs, const AlongLine& line,
                            int theta, int p) const {
    const int pair = line.pair;
    const auto chi = space.potential(inputs.average, inputs.fields, pair, theta);
    Sample<typename Lanes::Value> at{inputs.h, chi.both(), {}, {}};
    at.big_h = {at.h.plus + line.coupling * at.chi.plus, at.h.minus + line.coupling * at.chi.minus};
    state.add_removed(lanes, space, pair, theta, line.n, p, at.big_h);

    at.terms.advected = {line.speed * at.big_h.plus, -line.speed * at.big_h.minus};

    // The filter acts on |v∥| g, less the part that would change the density.
    const double strength = line.upwind_strength;
    const auto correction = (line.upwind_correction * inputs.average.ring) * inputs.upwind_moment;
    at.terms.filtered = {strength * (at.h.plus + line.coupling * chi.odd) - correction,
                         strength * (at.h.minus - line.coupling * chi.odd) - correction};
    return at;
  }

  template <class Lanes, class Real>
  LARMOR_INLINE auto terms_inside(Lanes lanes, const Inputs<Real>& inputs, const AlongLine& line,
                                  int theta, int p) const {
    const int pair = line.pair;
    const int row = space.row_start(theta, line.n);
    auto at = sample(lanes, inputs, line, theta, p);
    if (kx == nullptr) return at.terms;
    const Local& c = local[theta * space.n_pairs + pair];
    const double number = line.number;
    const auto radial = Lanes::load(kx + p);
    const auto even = number * c.toroidal_drift.even + radial * c.radial_drift.even;
    const auto odd = number * c.toroidal_drift.odd + radial * c.radial_drift.odd;
    const auto damping = line.toroidal_damping * c.toroidal_damping - sum.of_h * c.g_theta +
                         Lanes::load(radial_damping + p) * c.radial_damping;

    auto& own = at.terms.local;
    own.plus -= times_i((even + odd) * at.big_h.plus +
                        (number * (c.drive.even + c.drive.odd)) * at.chi.plus) +
                damping * at.h.plus;
    own.minus -= times_i((even - odd) * at.big_h.minus +
                         (number * (c.drive.even - c.drive.odd)) * at.chi.minus) +
                 damping * at.h.minus;
    if (wave.harmonics > 0) {
      const auto sheared = wave.apply([&](int distance) {
        return space.distribution(ZeroPadded<Lanes>{row, p + distance, space.n_radial}, state.h,
                                  pair);
      });
      const double shear = number * (shearing_rate * c.g_theta);
      own.plus += shear * sheared.plus;
      own.minus += shear * sheared.minus;
    }
    return at.terms;
  }

  // Twist and shift: past θ = ±π the field line goes on in another radial mode.
  template <class Lanes>
  LARMOR_INLINE auto terms_beyond(Lanes lanes, const AlongLine& line, int t, int p) const {
    const int n = line.n;
    const bool ahead = t >= 0;
    const int theta = ahead ? t - space.n_theta : t + space.n_theta;
    const int shift = ahead ? toroidal[n].turn_shift : space.n_radial - toroidal[n].turn_shift;
    const Complex phase = ahead ? toroidal[n].turn_phase : conj(toroidal[n].turn_phase);
    const Periodic<Lanes> read{space.row_start(theta, n), p + shift, space.n_radial};
    auto terms = sample(lanes, load(read, line), line, theta, p).terms;
    terms.advected = {phase * terms.advected.plus, phase * terms.advected.minus};
    terms.filtered = {phase * terms.filtered.plus, phase * terms.filtered.minus};
    return terms;
  }
};

// The radial variation of the drive and of the pressure drift:
//
//     out += n·TriangleWave[on_h·h + on_potential·χ]
struct AddProfileCurvature {
  struct Local {
    double on_h;  // each × n
    double on_potential;
  };

  PhaseSpaceView space;
  Perturbation state;
  Batch batch;
  const Local* local;  // [θ][pair]
  TriangleWave wave;
  int first_number;  // of the toroidal modes held here
  StatePointer out;

  Extent extent() const { return {space.n_radial, space.n_rows(), batch.count}; }
  Precision precision() const { return out.precision(); }

  template <class Lanes>
  LARMOR_INLINE void operator()(Lanes lanes, int p, int row, int pair_in_batch) const {
    const int pair = batch.first + pair_in_batch;
    const int theta = row / space.n_toroidal;
    const Local& c = local[theta * space.n_pairs + pair];
    const auto change = wave.apply([&](int distance) {
      const ZeroPadded<Lanes> read{row * space.n_radial, p + distance, space.n_radial};
      const auto h = space.distribution(read, state.h, pair);
      const auto chi = space.potential(read, state.fields, pair, theta).both();
      return Both<typename Lanes::Value>{c.on_h * h.plus + c.on_potential * chi.plus,
                                         c.on_h * h.minus + c.on_potential * chi.minus};
    });
    const Contiguous<Lanes> read{row * space.n_radial + p};
    const auto sum = space.distribution(read, out, pair_in_batch);
    const double number = first_number + row % space.n_toroidal;
    space.store(lanes, out, pair_in_batch, read.index,
                {sum.plus + number * change.plus, sum.minus + number * change.minus});
  }
};

}  // namespace larmor
