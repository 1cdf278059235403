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
  static constexpr int points_per_item = 16;
  static constexpr int most_fields = 3;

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
  Complex* sums;            // scratch, [shell, then the total][point][most_fields]
  const Complex* partner;   // may be null
  Complex* inner_products;  // Σ conj(partner)·out, [item]

  int items() const { return (n_points + points_per_item - 1) / points_per_item; }

  template <class Crew>
  LARMOR_CREW void operator()(Crew crew, int item) const {
    const int first = item * points_per_item;
    const int count = smaller(points_per_item, n_points - first);
    crew.each(n_shells, count, [&](int shell, int i) { sum_shell(shell, first + i); });
    crew.each(count, [&](int i) { solve_fields(first + i); });
    const Complex product = crew.sum(n_shells * n_xi, count, [&](int velocity, int i) {
      const int index = velocity * n_points + first + i;
      Complex value = in[index];
      for (int f = 0; f < n_field; ++f) {
        value += potentials[shape(f) + index] * sums_at(n_shells, first + i)[f];
      }
      if (scale != nullptr) value = scale[index] * value;
      out[index] = value;
      return partner == nullptr ? Complex{} : conj(partner[index]) * value;
    });
    if (partner != nullptr) crew.each(1, [&](int) { inner_products[item] = product; });
  }

  LARMOR_INLINE Offset shape(int field) const { return Offset{field} * n_shells * n_xi * n_points; }
  LARMOR_INLINE Complex* sums_at(int shell, int point) const {
    return sums + (shell * n_points + point) * most_fields;
  }

  LARMOR_INLINE void sum_shell(int shell, int point) const {
    Complex own[most_fields] = {};
    for (int velocity = shell * n_xi; velocity < (shell + 1) * n_xi; ++velocity) {
      const int index = velocity * n_points + point;
      LARMOR_UNROLL
      for (int f = 0; f < most_fields; ++f) {
        if (f < n_field) own[f] += weights[shape(f) + index] * in[index];
      }
    }
    LARMOR_UNROLL
    for (int f = 0; f < most_fields; ++f) sums_at(shell, point)[f] = own[f];
  }

  LARMOR_INLINE void solve_fields(int point) const {
    Complex sources[most_fields] = {};
    for (int shell = 0; shell < n_shells; ++shell) {
      LARMOR_UNROLL
      for (int f = 0; f < most_fields; ++f) sources[f] += sums_at(shell, point)[f];
    }
    for (int f = 0; f < n_field; ++f) {
      Complex field{};
      LARMOR_UNROLL
      for (int g = 0; g < most_fields; ++g) {
        if (g < n_field) field += responses[(point * n_field + f) * n_field + g] * sources[g];
      }
      sums_at(n_shells, point)[f] = field;
    }
  }
};

}  // namespace larmor
