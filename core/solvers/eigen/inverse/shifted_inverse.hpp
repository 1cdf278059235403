#pragma once

#include <functional>
#include <optional>

#include "solvers/eigen/inverse/energy_correction.hpp"
#include "solvers/eigen/inverse/schur_complement.hpp"

namespace larmor {

// An approximation to (σ − L)⁻¹, where ∂h/∂t = L·h and σ is real and positive:
//
//     (σ − L₀)⁻¹·EnergyCorrection.
//
// L₀ is L without what moves particles between energies, and without most of the collisions'
// restoring terms. It is inverted shell by shell, with a Schur complement for the moments that
// couple the shells.
class ShiftedInverse {
 public:
  // The factors are kept in this precision, and `band_error` is the SchurComplement's. `poll` is
  // called often, and may throw.
  ShiftedInverse(
      const LineFields& fields, double shift, Precision precision, double band_error,
      const std::function<void()>& poll = [] {});

  Distribution apply(const Distribution& h) const { return solve(correction_.apply(h), false); }

  // The same for the adjoint of L in the free energy.
  Distribution apply_adjoint(const Distribution& h);

  // What it keeps on the device, and the most that it needs there to be set up.
  static double bytes(const Model& model, Precision precision, int concurrency);

 private:
  Distribution solve(Distribution h, bool is_adjoint) const;

  const LineFields& fields_;
  Device& device_;
  double shift_;
  Precision precision_;
  VelocitySplit split_;
  ShellEquation equation_;
  EnergyCorrection correction_;
  std::optional<EnergyCorrection> adjoint_correction_;
  StateBuffer inverses_;
  SchurComplement complement_;
};

}  // namespace larmor
