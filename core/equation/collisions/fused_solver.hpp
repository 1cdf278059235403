#pragma once

#include <memory>

#include "equation/collisions/collision_kernels.hpp"
#include "runtime/device/device.hpp"

namespace larmor {

// SpeciesSolver's factors, where a block of M is a whole species and R is block diagonal.
struct SpeciesFactors {
  const double* into_basis;  // [species][θ][row][column]
  const double* reduced;     // as in SolveShifted; null when D is zero
  const double* out_of_basis;
  const double* scaled_wavenumber;
};

// y = M⁻¹·((I − P)H − U·amplitudes). A projection leaves the amplitudes out.
struct SpeciesSolve {
  SpeciesFactors factors;
  FormNonadiabatic explicit_part;
  bool implicit_fields;
  TermTiles responses;
  const Complex* amplitudes;  // [term][point]
};

// moments = Vᵀ·y, as in ProjectOntoTerms. The fields' terms are left as a part from each species.
struct ProjectSolution {
  SpeciesSolve solve;
  TermTiles tiles;
  const double* density;  // [θ][species]
  const double* charge;   // [species]
  Complex* moments;       // [term][point]
  Complex* field_parts;   // [species][field][point]
};

// Takes each half of FactoredCollisionStep as one kernel, which never stores y. The whole step then
// passes over the state 4 times, and not 17. A CPU gets the same from windows that fit its cache.
class FusedSolver {
 public:
  virtual ~FusedSolver() = default;

  virtual void project(const ProjectSolution& task) = 0;

  // h += 2(I − P)·(y − H), as in FinishCollisions.
  virtual void finish(const SpeciesSolve& solve) = 0;
};

// Null if the back end has none for these sizes.
std::unique_ptr<FusedSolver> make_fused_solver(Device& device, const PhaseSpaceView& space);

}  // namespace larmor
