#pragma once

#include <cstring>

#include "runtime/device/lanes.hpp"

namespace larmor {

// Two reads and a write. It writes what it has read, so that a CPU fetches no line only to replace
// it, and every byte that moves is counted.
struct AddInPlace {
  static constexpr int row_length = 4096;

  int rows;
  const Complex* addends;
  Complex* sums;

  Extent extent() const { return {row_length, rows, 1}; }
  double bytes() const { return 3.0 * sizeof(Complex) * row_length * rows; }

  template <class Lanes>
  LARMOR_INLINE void operator()(Lanes /*lanes*/, int x, int row, int /*z*/) const {
    const Offset index = static_cast<Offset>(row) * row_length + x;
    Lanes::store(sums + index, Lanes::load(sums + index) + Lanes::load(addends + index));
  }
};

// What a lane's register holds of Part. A CPU's vector holds twice as many floats as doubles.
template <class Part, int width>
struct RegisterOf {
  using Type __attribute__((vector_size(width * sizeof(double)))) = Part;
};

template <class Part>
struct RegisterOf<Part, 1> {
  using Type = Part;
};

// Multiply-adds in registers, in enough independent chains to hide their latency.
template <class Part>
struct MultiplyAndAdd {
  static constexpr int chains = 12;
  static constexpr int rounds = 2048;
  static constexpr int row_length = 128;
  static constexpr int parts_per_x = sizeof(Part) < sizeof(double) ? 2 : 1;

  int rows;
  Part factor;
  Part* totals;  // of the chains

  Extent extent() const { return {row_length, rows, 1}; }
  int n_totals() const { return rows * row_length * parts_per_x; }
  double operations() const { return 2.0 * chains * rounds * n_totals(); }

  template <class Lanes>
  LARMOR_INLINE void operator()(Lanes /*lanes*/, int x, int row, int /*z*/) const {
    using Register = typename RegisterOf<Part, Lanes::width>::Type;
    const int first = (row * row_length + x) * parts_per_x;
    constexpr int part_bytes = sizeof(Part);
    for (int part = 0; part < Lanes::width * parts_per_x; part += sizeof(Register) / part_bytes) {
      Register total;
      memcpy(&total, totals + first + part, sizeof total);
      Register values[chains];
      LARMOR_UNROLL
      for (int c = 0; c < chains; ++c) values[c] = total + static_cast<Part>(c);
      for (int round = 0; round < rounds; round += 8) {
        LARMOR_UNROLL
        for (int repeat = 0; repeat < 8; ++repeat) {
          LARMOR_UNROLL
          for (Register& value : values) value = value * factor + factor;
        }
      }
      total = Register{};
      LARMOR_UNROLL
      for (const Register& value : values) total += value;
      memcpy(totals + first + part, &total, sizeof total);
    }
  }
};

}  // namespace larmor
