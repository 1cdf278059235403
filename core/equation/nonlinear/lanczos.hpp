#pragma once

#include <functional>

#include "equation/state/phase_space.hpp"

namespace larmor {

// Lanczos's method, for the fastest rates of an antisymmetric operator on a tracer: one pair of
// velocities, held as planes [velocity][θ] of some toroidal modes.
class Lanczos {
 public:
  // How many values it holds for each point of the tracer.
  static constexpr int values_per_point = 10;

  struct Plane {
    double start;   // the share of the first vector that lies in it
    double weight;  // in the norm that makes the operator antisymmetric
  };

  // The operator couples only the planes of a segment, which are consecutive and of equal number.
  // `sharers` are the ranks that hold the other toroidal modes.
  Lanczos(const PhaseSpace& space, Interval toroidal, const std::vector<Plane>& segment,
          int n_segments, int steps, Communicator sharers = {});

  // For each segment, in cs/a. They err low.
  std::vector<double> rates(const std::function<void(StatePointer x, StatePointer out)>& apply);

 private:
  void complete_norms(Offset first);

  Device& device_;
  Communicator sharers_;
  int n_zonal_;
  int plane_size_;
  int planes_per_segment_;
  int n_segments_;
  int steps_;
  Buffer<double> weights_;
  StateBuffer start_;
  StateBuffer vectors_[2];
  StateBuffer product_;
  Buffer<Complex> squares_;
  Buffer<Complex> norms_;  // β², as [step][segment]. The first two rows stay 0 and 1.
};

}  // namespace larmor
