#pragma once

#include "equation/state/phase_space.hpp"
#include "solvers/eigen/line/distribution.hpp"
#include "solvers/eigen/line/line_kernels.hpp"

namespace larmor {

// The fields of a Distribution, and the free energy's inner product. P·H = (z/T)·χ is the part of H
// that is not in h.
class LineFields {
 public:
  // The space must hold the whole of one toroidal mode, in double precision.
  explicit LineFields(const PhaseSpace& whole);

  // For each field in turn, a real array that is laid out as a Distribution.
  using Shapes = std::vector<double>;
  std::size_t index(int field, int velocity, int point) const {
    return space.per_point(field * model.velocity.size() + velocity) + point;
  }

  // Solves x = values + (z/T)·χ, where the fields of χ are Σ weights·x. That is a small matrix at
  // each point.
  struct Feedback {
    Buffer<double> weights;
    Buffer<double> responses;
  };
  Feedback feedback_of(const Shapes& weights) const;
  Distribution solve(const Feedback& feedback, const Distribution& values) const;

  // H = (I − P)⁻¹·h, and back.
  Distribution nonadiabatic(const Distribution& h) const { return solve(plain_, h); }
  void remove_potential(Distribution& big_h) const;

  // The d for which Σ conj(g)·d = Σ n·T·⟨∫ conj(g)·H⟩. For g = h that is twice the free energy,
  // which only the drive can raise. In this product the equation is nearly antisymmetric, however
  // far h's own size is from it. If g is given, that sum goes to the device in n_parts() parts.
  Distribution dual(const Distribution& h, const Distribution* g = nullptr,
                    Complex* parts = nullptr) const;
  int n_parts() const { return kernel_.items(); }

  Amplitude product(const Distribution& g, const Distribution& h) const;
  double norm(const Distribution& h) const { return std::sqrt(product(h, h).real()); }

  // The n·T·w in that sum, [velocity][point], on the device.
  const double* energy_weights() const { return energy_weights_.data(); }
  double energy_weight(VelocityIndex v, int theta) const;

  const PhaseSpace& space;
  const Model& model;
  const FoldedLine line;
  mutable DistributionPool pool;
  const Shapes factors;     // j_f
  const Shapes potentials;  // (z/T)·j_f
  const Shapes moments;     // field f = Σ moments[f]·H

 private:
  AddPotential kernel_for(const Feedback& feedback, const Distribution& in,
                          const Distribution& out) const;

  Buffer<double> potentials_;
  Buffer<double> energy_weights_;
  Buffer<double> negations_;
  Buffer<Complex> sums_;
  Buffer<Complex> parts_;
  Feedback plain_;
  AddPotential kernel_{};
};

}  // namespace larmor
