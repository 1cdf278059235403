#pragma once

#include <span>
#include <vector>

#include "problem/model/model.hpp"
#include "runtime/parallel/block.hpp"
#include "runtime/parallel/communicator.hpp"

namespace larmor {

// Some velocities of one toroidal mode on the host, as [velocity][p][θ]. They are zero at first.
struct ModePart {
  ModePart(Interval some, int points)
      : velocities(some), n_points(points), values(static_cast<std::size_t>(some.count) * points) {}

  std::span<Complex> at(int velocity) {
    return std::span(values).subspan(start(velocity), n_points);
  }
  std::span<const Complex> at(int velocity) const {
    return std::span(values).subspan(start(velocity), n_points);
  }
  Offset start(int velocity) const {
    return static_cast<Offset>(velocity - velocities.first) * n_points;
  }

  Interval velocities;  // whole pairs, of one species
  int n_points;
  std::vector<Complex> values;
};

struct PointFields {
  Complex phi;
  Complex apar;
  Complex bpar;
};

// The field equations of one toroidal mode, on the host. They are solved either from h, or from
//
//     G = h + (z/T)·(J₀·φ + M·B∥),
//
// which is H without its part in A∥. In terms of G they are
//
//     [shielding + N(1)]·φ = Σ z·n ∫ J₀·G,     magnetic_pressure·B∥ = −Σ z·n ∫ M·G.
//
// So an error in G gives one of its own size in φ, where one in h is multiplied by 1/(k⊥ρ)².
class ModeFields {
 public:
  ModeFields(const Model& model, int n);

  // Each velocity must be added once, on one of the ranks.
  void add_moments(const ModePart& part);
  void sum_over(const Communicator& ranks) { ranks.sum(sums_); }

  // [p][θ], and zero in the unused modes.
  std::vector<PointFields> solve_from_h() const { return solve(true); }
  std::vector<PointFields> solve_from_g() const { return solve(false); }

  // Adds weights.even·(coupling·J₀·φ + (z/T)·M·B∥) − weights.odd·(z/T)·v∥·J₀·A∥.
  struct Weights {
    double even;
    double odd;
    double coupling;
  };
  void add_potential(std::span<const PointFields> fields, Weights weights, ModePart& part) const;

 private:
  struct Orbit;

  template <class Visitor>
  void for_each_orbit(const ModePart& part, Visitor visit) const;
  std::vector<PointFields> solve(bool from_h) const;

  const Model& model_;
  int n_;
  std::vector<Complex> sums_;  // [p][θ][sum]
};

}  // namespace larmor
