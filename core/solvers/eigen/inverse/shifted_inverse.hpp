#pragma once

#include <functional>
#include <optional>

#include "solvers/eigen/inverse/band_kernels.hpp"
#include "solvers/eigen/inverse/energy_correction.hpp"
#include "solvers/eigen/inverse/shell_equation.hpp"

namespace larmor {

// An approximation to (σ − L)⁻¹, where ∂h/∂t = L·h and σ is real and positive:
//
//     (σ − L₀)⁻¹·EnergyCorrection.
//
// L₀ is L without what moves particles between energies, and without most of the collisions'
// restoring terms. It is inverted shell by shell, with a Schur complement for the moments that
// couple the shells. On a long field line, that leaves out what a moment does many turns away.
class ShiftedInverse {
 public:
  // The factors are kept in this precision. `poll` is called often, and may throw.
  ShiftedInverse(
      const LineFields& fields, double shift, Precision precision,
      const std::function<void()>& poll = [] {});

  Distribution apply(const Distribution& h) const { return solve(correction_.apply(h), false); }

  // The same for the adjoint of L in the free energy.
  Distribution apply_adjoint(const Distribution& h);

  // What it keeps on the device, and the most that it needs there to be set up.
  static double bytes(const Model& model, Precision precision, int concurrency);

 private:
  void factor_shells(const std::function<void()>& poll);
  void form_complement(const std::function<void()>& poll);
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
  StateBuffer complement_;
  StateBuffer band_work_;
  BandView band_{};
};

}  // namespace larmor
