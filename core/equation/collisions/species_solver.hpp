#pragma once

#include "equation/collisions/collision_terms.hpp"
#include "equation/collisions/fused_solver.hpp"
#include "equation/collisions/row_window.hpp"
#include "equation/state/phase_space.hpp"

namespace larmor {

// Solves M·y = r at every point, where M = T(θ) + (k⊥ρ/B)²·D is the part of the implicit matrix
// that stays within a species. With T⁻¹D = W·R·W⁻¹,
//
//     M⁻¹ = W·(I + (k⊥ρ/B)²·R)⁻¹·W⁻¹T⁻¹,
//
// so two matrix products serve every (kx, ky). R is diagonal but for complex pairs, or, should the
// eigenvectors be ill-conditioned, the triangular Schur form.
class SpeciesSolver {
 public:
  // In the ∞-norm, in which even an orthogonal matrix has a condition number near its order.
  static constexpr double default_condition_limit = 1e5;

  SpeciesSolver(const PhaseSpace& space, const CollisionTerms& terms, double condition_limit);

  int block_size() const { return size_; }
  bool uses_schur_form() const { return triangular_; }

  bool can_be_fused() const { return size_ == 2 * space_.view().pairs_per_species && !triangular_; }
  SpeciesFactors factors() const {
    return {into_basis_.data(), reduced_.empty() ? nullptr : reduced_.data(), out_of_basis_.data(),
            space_.scaled_wavenumber()};
  }

  // Overwrites both work arrays, and returns the one that holds y. The first may be r.
  Complex* solve(const RowWindow& window, const Complex* r, Complex* first, Complex* second) const;

 private:
  void multiply(const Buffer<double>& matrices, const RowWindow& window, const Complex* in,
                Complex* out) const;

  const PhaseSpace& space_;
  int size_;  // of M's diagonal blocks
  bool triangular_ = false;
  Buffer<double> into_basis_;  // [block][θ][size][size], like the next two
  Buffer<double> reduced_;     // empty when D is zero
  Buffer<double> out_of_basis_;
};

}  // namespace larmor
