#pragma once

#include <vector>

#include "problem/input/parameters.hpp"
#include "runtime/support/matrix.hpp"

namespace larmor {

struct VelocityIndex {
  int species;
  int energy;
  int pitch;
};

// Energy ε = mv²/2T, speed u = √ε and pitch ξ = v∥/v, the same for every species.
//
// Pitches come in pairs, +|ξ| then −|ξ|, with |ξ| ascending. A pair shares its Bessel factors, so
// kernels take both members at once.
struct VelocityGrid {
  explicit VelocityGrid(const Resolution& resolution);

  int n_species;
  int n_energy;
  int n_xi;
  double max_energy;

  std::vector<double> energy;
  std::vector<double> speed;
  std::vector<double> energy_weight;  // of the Maxwellian; they sum to 1
  Matrix speed_derivative;            // d/du

  std::vector<double> xi;
  std::vector<double> xi_weight;  // they sum to 1
  Matrix xi_derivative;           // d/dξ
  Matrix lorentz;                 // d/dξ (1 − ξ²) d/dξ

  int per_species() const { return n_energy * n_xi; }
  int size() const { return n_species * per_species(); }
  int index(int species, int energy_index, int pitch) const {
    return (species * n_energy + energy_index) * n_xi + pitch;
  }
  VelocityIndex unpack(int index) const {
    return {index / per_species(), index / n_xi % n_energy, index % n_xi};
  }
  double weight(VelocityIndex v) const { return energy_weight[v.energy] * xi_weight[v.pitch]; }

  // The pitch that comes at this place when ξ ascends, as it does in files.
  int pitch_in_ascending_order(int place) const {
    return place < n_xi / 2 ? n_xi - 1 - 2 * place : 2 * place - n_xi;
  }
};

}  // namespace larmor
