#pragma once

#include <complex>
#include <vector>

#include "problem/model/model.hpp"

// How fast the terms of the equation turn a perturbation's phase, in cs/a, by estimates that leave
// out the fields' response.
namespace larmor {

// Of the E×B shear, in the highest toroidal mode.
double shear_rate(const Model& model);

// Of a thermal particle, along a radian of θ where it is fastest.
double transit_rate(const Model& model, int species);

// Of a species' fastest particle, in the shortest wave that the θ grid holds.
double streaming_rate(const Model& model, int species);

// Of the same particle, for waves from the longest to the shortest, with the upwinding's damping.
std::vector<std::complex<double>> streaming_eigenvalues(const Model& model, int species);

// The species whose streaming is among the fastest, which as a rule are the electrons, and any
// that the deck lists between them.
struct FastSpecies {
  explicit FastSpecies(const Model& model);

  int first;
  int count;
};

// Of the drifts, the shear and the other species' streaming together, at the grid's corner.
double slow_rate(const Model& model, int theta);

// How long the turns may be, for terms that are taken one after another to stay accurate.
struct AccurateSteps {
  explicit AccurateSteps(const Model& model);

  double care;        // the share of their usual lengths that ERROR_TOL leaves to all steps
  double collisions;  // with trapping
  double move;        // by how much a turn of collisions may come early or late
  double slow;        // the other terms, when the fast species' streaming is taken apart from them
};

}  // namespace larmor
