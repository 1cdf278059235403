#pragma once

#include <functional>

#include "solvers/eigen/basis.hpp"

namespace larmor {

// Arnoldi's method for a linear map T, in the free energy's inner product. Its basis is of floats.
class Arnoldi {
 public:
  using Map = std::function<Distribution(const Distribution&)>;

  struct RitzPair {
    Amplitude value;
    double residual;  // ‖T·x − value·x‖
    std::vector<Amplitude> coordinates;
  };

  Arnoldi(const LineFields& fields, Map map, Distribution start, int most_steps);

  int steps() const { return static_cast<int>(columns_.size()); }

  // False once the room is used up, or the space holds all that the start can reach.
  bool can_step() const { return steps() < most_steps_ && basis_.count() > steps(); }
  void step();

  // Until there are so many steps, or it cannot go on. `poll` is called before each.
  void step_to(int count, const std::function<void()>& poll);

  std::vector<RitzPair> ritz_pairs() const;
  Distribution vector_of(const RitzPair& pair) const { return basis_.combine(pair.coordinates); }

  // The most that the start can hold of an eigenvector with this eigenvalue.
  //
  // Vector k of the basis is p_k(T)·start. A left eigenvector y of length 1 therefore has
  // ⟨y, vector k⟩ = p_k(value)·⟨y, start⟩, and the squares of these add up to at most 1.
  double hidden_share(Amplitude value) const;

  // The x in the space for which T·x is nearest to the start, which misses by hidden_share(0). That
  // is GMRES.
  Distribution solution() const;

 private:
  std::vector<Amplitude> polynomials_at(Amplitude value) const;

  Map map_;
  int most_steps_;
  Basis basis_;
  double start_norm_;
  std::vector<std::vector<Amplitude>> columns_;  // of the Hessenberg matrix
};

}  // namespace larmor
