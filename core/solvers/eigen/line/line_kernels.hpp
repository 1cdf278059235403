#pragma once

#include "runtime/device/crew.hpp"

namespace larmor {

// out = a·x + b·y, and any of them may be the same array.
struct CombineDistributions {
  int size;
  Complex a;
  const Complex* x;
  Complex b;
  const Complex* y;
  Complex* out;

  Extent extent() const { return {size, 1, 1}; }

  template <class Lanes>
  LARMOR_INLINE void operator()(Lanes /*lanes*/, int i, int /*y*/, int /*z*/) const {
    Lanes::store(out + i, a * Lanes::load(x + i) + b * Lanes::load(y + i));
  }
};

// out = scale·(in + Σ potentials[f]·field[f]),     field = responses·Σ weights·in,
//
// at each point, where the second sum is over velocities. `out` may be `in`.
struct AddPotential {
  static constexpr int most_fields = 3;

  int points_per_item;
  int n_points;
  int n_shells;
  int n_xi;
  int n_field;
  const double* weights;     // [field][velocity][point]
  const double* responses;   // [point][field][field]
  const double* potentials;  // like the weights
  const double* scale;       // [velocity][point], or null for 1
  const Complex* in;
  Complex* out;
  Complex* sums;            // scratch for the fields of each shell, and one more, at every point
  const Complex* partner;   // may be null
  Complex* inner_products;  // Σ conj(partner)·out, [item]

  int items() const { return (n_points + points_per_item - 1) / points_per_item; }

  template <class Crew>
  LARMOR_CREW void operator()(Crew crew, int item) const {
    if (n_field == 1) return run<1>(crew, item);
    if (n_field == 2) return run<2>(crew, item);
    run<most_fields>(crew, item);
  }

  template <int Fields, class Crew>
  LARMOR_CREW void run(Crew crew, int item) const {
    const int first = item * points_per_item;
    const int count = smaller(points_per_item, n_points - first);
    // [shell][field][point of the item]
    Complex* own = sums + first * (n_shells + 1) * Fields;
    Complex* fields = own + n_shells * Fields * count;
    crew.sum_rows(n_shells * Fields, count, nullptr, own, [&](int row, auto add) {
      for (int xi = 0; xi < n_xi; ++xi) {
        const int index = (row / Fields * n_xi + xi) * n_points + first;
        add(weights + shape(row % Fields) + index, in + index);
      }
    });
    crew.each(count, [&](int i) { solve_fields<Fields>(first + i, own + i, count); });
    const Complex product = crew.sum(n_shells * n_xi, count, [&](int velocity, int i) {
      const int index = velocity * n_points + first + i;
      Complex value = in[index];
      LARMOR_UNROLL
      for (int f = 0; f < Fields; ++f)
        value += potentials[shape(f) + index] * fields[f * count + i];
      if (scale != nullptr) value = scale[index] * value;
      out[index] = value;
      return partner == nullptr ? Complex{} : conj(partner[index]) * value;
    });
    if (partner != nullptr) crew.each(1, [&](int) { inner_products[item] = product; });
  }

  LARMOR_INLINE Offset shape(int field) const { return Offset{field} * n_shells * n_xi * n_points; }

  template <int Fields>
  LARMOR_INLINE void solve_fields(int point, Complex* own, int pitch) const {
    Complex sources[Fields] = {};
    for (int shell = 0; shell < n_shells; ++shell) {
      LARMOR_UNROLL
      for (int f = 0; f < Fields; ++f) sources[f] += own[(shell * Fields + f) * pitch];
    }
    for (int f = 0; f < Fields; ++f) {
      Complex field{};
      LARMOR_UNROLL
      for (int g = 0; g < Fields; ++g) {
        field += responses[(point * Fields + f) * Fields + g] * sources[g];
      }
      own[(n_shells * Fields + f) * pitch] = field;
    }
  }
};

}  // namespace larmor
