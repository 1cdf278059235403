#pragma once

#include "equation/collisions/collision_kernels.hpp"
#include "equation/collisions/collision_step.hpp"
#include "equation/collisions/species_solver.hpp"

namespace larmor {

// The implicit step of the Lorentz, Connor and Sugama operators, exactly, without a stored matrix
// of velocities for each point. The implicit matrix is A = M + U·diag(w)·Vᵀ: SpeciesSolver inverts
// M, and Woodbury's identity adds the restoring terms and the fields through one matrix per point,
// whose order is at most 3·n_species² + n_field.
class FactoredCollisionStep final : public CoupledCollisionStep {
 public:
  // Whether it keeps its responses, for a rank and so many velocities in a block of M.
  static bool has_room_for_responses(const Model& model, int rank, int block_size);

  // Set-up uses the free registers of `scratch`.
  FactoredCollisionStep(const PhaseSpace& space, const CollisionTerms& terms, Registers& scratch,
                        double condition_limit = SpeciesSolver::default_condition_limit);

  void advance(StatePointer h, const Complex* fields, const CollisionScratch& scratch) override;

  // Takes the step with this solver. A null one takes it with separate kernels.
  void fuse_with(std::unique_ptr<FusedSolver> solver);

  bool uses_schur_form() const { return species_.uses_schur_form(); }
  bool keeps_responses() const { return !kept_responses_.empty(); }

 private:
  struct TileTables {
    Buffer<int> terms;
    Buffer<double> factors;
    TermTiles view;
  };
  enum class Side { response, moment };

  TileTables tile_tables(const CollisionTerms& terms, Side side) const;
  void invert_capacitance(const CollisionTerms& terms, const CollisionScratch& scratch);

  // M⁻¹·((I − P)H − U·amplitudes), in a scratch array. Either h or amplitudes may be null.
  Complex* solve_species(const FormNonadiabatic& explicit_part, const Complex* amplitudes,
                         const RowWindow& window, const CollisionScratch& scratch);
  void project(const RowWindow& window, const Complex* y, Complex* moments);
  void find_amplitudes(const RowWindow& window);
  void advance_fused(const FormNonadiabatic& explicit_part);

  const PhaseSpace& space_;
  FieldCoupling coupling_;
  SpeciesSolver species_;
  int n_field_terms_;
  int rank_;
  TileTables responses_;
  TileTables moment_tables_;
  Buffer<double> density_;
  Buffer<double> charge_;
  Buffer<Complex> capacitance_;
  Buffer<Complex> moments_;
  Buffer<Complex> partial_moments_;
  Buffer<Complex> amplitudes_;

  // Where a θ has few points, as in a linear run, −M⁻¹·U takes no more room than
  // SpeciesSolver's two matrices, and saves the second solve with M. Otherwise empty.
  Buffer<Complex> kept_responses_;

  std::unique_ptr<FusedSolver> fused_;
  Buffer<Complex> field_parts_;
};

}  // namespace larmor
