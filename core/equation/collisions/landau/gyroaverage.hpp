#pragma once

#include <vector>

#include "equation/collisions/landau/speed_basis.hpp"
#include "runtime/support/matrix.hpp"

namespace larmor {

// How many Chebyshev or Legendre polynomials represent exp(i·phase·x) on [−1, 1] to 1e-13.
int wave_bandwidth(double phase);

// Associated Legendre functions of one order with ∫ P² dx = 1: a row for each point and a column
// for each degree from 0. Those of lower degree than the order are zero.
Matrix legendre_functions(int order, int degrees, const std::vector<double>& points);

// Functions pᵢ(u)·Pₗ(ξ) of the guiding centre, numbered l·n_energy + i.
struct GuidingCentreModes {
  int n_energy;
  int n_xi;

  int size() const { return n_energy * n_xi; }

  // What it takes to represent them, times a gyrophase of at most `phase`, at the particle.
  int polynomials_needed(double phase) const { return n_energy + wave_bandwidth(phase / 2); }
  int degrees_needed(double phase) const { return n_xi + wave_bandwidth(phase); }
};

// The elements of a particle operator between guiding-centre modes. Each shift is that species'
// signed k⊥ρ at u = 1 and ξ = 0.
Matrix gyroaverage(const std::vector<Matrix>& elements, const SpeedBasis& basis,
                   GuidingCentreModes modes, double row_shift, double column_shift);

}  // namespace larmor
