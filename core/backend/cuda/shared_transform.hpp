#pragma once

#include "backend/cuda/bracket_layout.hpp"
#include "equation/nonlinear/butterfly.hpp"
#include "runtime/device/state_pointer.hpp"

namespace larmor {

// In-place transforms in shared memory, for one thread of the several that share a column. The
// first and last passes are left open, so that a kernel can feed them from registers.
//
// Axis::value() is a SharedAxis, and a Block is like GpuBlock.
template <class Block, class Real, class Axis, int Threads>
struct SharedTransform {
  using Value = ComplexOf<Real>;

  static constexpr int passes = Axis::value().passes;
  static constexpr int length = Axis::value().length();
  static constexpr int columns = Axis::value().columns;
  static constexpr int lanes = Threads / columns;
  static constexpr int first_radix = Axis::value().radices[0];
  static constexpr int last_radix = Axis::value().last_radix();
  static constexpr int first_count = length / first_radix;  // of butterflies in a signal
  static constexpr int last_count = length / last_radix;

  Value* memory;  // at this thread's column
  const Value* twiddles;
  int lane;  // among the threads of the column

  LARMOR_INLINE SharedTransform(const Block& block, StatePointer table)
      : memory(static_cast<Value*>(block.shared) + block.thread % columns),
        twiddles(table.as<Real>()),
        lane(block.thread / columns) {}

  // body(outer, inner) for this thread's share of Outer × Inner items. The kernel is as large as
  // the instruction cache allows, so there is only one copy of the body.
  template <int Outer, int Inner, class Body>
  LARMOR_INLINE void share(Body body) const {
    LARMOR_ROLLED
    for (int round = 0; round < (Outer * Inner + lanes - 1) / lanes; ++round) {
      const unsigned item = lane + round * lanes;
      if (Outer * Inner % lanes != 0 && item >= Outer * Inner) break;
      body(static_cast<int>(item / Inner), static_cast<int>(item % Inner));
    }
  }

  // The twiddles of butterfly j in a pass. Most are products, which cost less than loads.
  template <int Pass>
  struct Twiddles {
    static constexpr int radix = Axis::value().radices[Pass];
    static constexpr int span = Axis::value().span(Pass);
    static constexpr int offset = Axis::value().twiddle_offset(Pass);
    Value of_leg[radix - 1];

    LARMOR_INLINE Twiddles(const Value* table, int j) {
      LARMOR_UNROLL
      for (int r = 1; r < radix; ++r) {
        of_leg[r - 1] = r < 4 || r % 4 == 0
                            ? Block::read_constant(table + offset + (r - 1) * span + j)
                            : of_leg[r % 4 - 1] * of_leg[r / 4 * 4 - 1];
      }
    }
  };
  LARMOR_INLINE Twiddles<0> first_twiddles(int j) const { return {twiddles, j}; }

  // Leg r of first-pass butterfly j is entry j + r·first_count of the modes.
  LARMOR_INLINE void begin_from_modes(int signal, int j, const Twiddles<0>& factors,
                                      Value (&legs)[first_radix]) const {
    butterfly<to_real_space>(legs, factors.of_leg, 1);
    store<first_count>(signal, j, legs);
  }
  LARMOR_INLINE void end_in_modes(int signal, int j, Value (&legs)[first_radix]) const {
    load<first_count>(signal, j, legs);
    butterfly<to_modes>(legs, first_twiddles(j).of_leg, 1);
  }

  LARMOR_INLINE void end_in_real_space(int signal, int k, Value (&legs)[last_radix]) const {
    load<1>(signal, last_butterfly(k), legs);
    small_transform<to_real_space>(legs);
  }
  LARMOR_INLINE void begin_from_real_space(int signal, int k, Value (&legs)[last_radix]) const {
    small_transform<to_modes>(legs);
    store<1>(signal, last_butterfly(k), legs);
  }

  // The passes in between, with a barrier before and after each.
  template <Direction Sign, int Signals, int Done = 1>
  LARMOR_INLINE void middle_passes(const Block& block) const {
    if constexpr (Done < passes - 1) {
      using Factors = Twiddles<Sign == to_real_space ? Done : passes - 1 - Done>;
      constexpr int radix = Factors::radix;
      constexpr int span = Factors::span;
      Factors factors(twiddles, static_cast<unsigned>(lane) % span);
      block.sync();
      share<Signals, length / radix>([&](int signal, unsigned k) {
        const int j = k % span;
        if constexpr (lanes % span != 0) factors = {twiddles, j};
        const int first = k / span * span * radix + j;
        Value legs[radix];
        load<span>(signal, first, legs);
        butterfly<Sign>(legs, factors.of_leg, 1);
        store<span>(signal, first, legs);
      });
      middle_passes<Sign, Signals, Done + 1>(block);
    } else {
      block.sync();
    }
  }

  LARMOR_INLINE Value& at(int signal, int index) const {
    return memory[signal * signal_size + place(index)];
  }

 private:
  static constexpr bool padded = Axis::value().is_padded();
  static constexpr int signal_size = Axis::value().signal_size();
  static constexpr int values_per_gap = Axis::value().values_per_gap();
  static_assert(values_per_gap == last_radix || first_count % values_per_gap == 0);

  static LARMOR_INLINE constexpr int place(unsigned index) {
    return (index + (padded ? index / values_per_gap : 0)) * columns;
  }

  // Its first entry. Neighbouring threads need a gap between their butterflies, so the even ones
  // may come first. A product ignores the order of real space.
  static LARMOR_INLINE int last_butterfly(int k) {
    if constexpr (values_per_gap == last_radix) return k * last_radix;
    return (2 * k < last_count ? 2 * k : 2 * k - last_count + 1) * last_radix;
  }

  template <int Span, int Radix>
  LARMOR_INLINE void load(int signal, int first, Value (&legs)[Radix]) const {
    const Value* start = &at(signal, first);
    LARMOR_UNROLL
    for (int r = 0; r < Radix; ++r) legs[r] = start[place(r * Span)];
  }

  template <int Span, int Radix>
  LARMOR_INLINE void store(int signal, int first, const Value (&legs)[Radix]) const {
    Value* start = &at(signal, first);
    LARMOR_UNROLL
    for (int r = 0; r < Radix; ++r) start[place(r * Span)] = legs[r];
  }
};

// The mode numbers from Lowest to Highest on leg r of first-pass butterfly j. What depends on r
// alone is settled when compiling.
template <class Transform, int Lowest, int Highest>
struct KeptModes {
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

}  // namespace larmor
