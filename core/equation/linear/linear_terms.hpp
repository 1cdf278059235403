#pragma once

#include <optional>

#include "equation/linear/coefficients.hpp"
#include "equation/linear/velocity_mixing.hpp"
#include "equation/state/term_choice.hpp"

namespace larmor {

// The linear terms without collisions: those chosen of streaming, drifts, drive, shear and
// trapping.
class LinearTerms {
 public:
  LinearTerms(const PhaseSpace& space, const TermChoice& terms);

  // Batches must meet at multiples of this many pairs, counted over all ranks.
  int pairs_coupled() const { return trapping_ ? trapping_->pairs_per_block() : 1; }

  // Every rank calls this before a perturbation's first batch.
  void share(const Perturbation& state);

  // out = the terms + of_h·h, as [velocity in the batch][point]. of_h must be 0 unless can_add_h().
  void evaluate(const Perturbation& state, Batch batch, StatePointer out, double of_h = 0);
  bool can_add_h() const { return kernel_.kx != nullptr; }

  // out = base + scale·(the terms), in one pass, for these species of whole distributions. The base
  // may be null or `out`, which must not be state.h. Only if is_one_kernel().
  void add_scaled(const Perturbation& state, Interval species, double scale, StatePointer base,
                  StatePointer out);
  bool is_one_kernel() const { return !trapping_ && curvature_.empty(); }

  // From now on these species do not stream, and all others do if that was chosen.
  void leave_out_streaming(Interval species);

 private:
  void launch(const Perturbation& state, Batch batch, EvaluateLinearTerms::Sum sum,
              StatePointer out);

  const PhaseSpace& space_;
  TermChoice terms_;
  Buffer<EvaluateLinearTerms::Local> local_;
  Buffer<EvaluateLinearTerms::Streaming> streaming_;
  Buffer<EvaluateLinearTerms::Toroidal> toroidal_;
  Buffer<double> kx_;
  Buffer<double> radial_damping_;
  Buffer<double> wave_;
  Buffer<AddProfileCurvature::Local> curvature_;
  std::optional<VelocityMixing> trapping_;
  EvaluateLinearTerms kernel_;
};

}  // namespace larmor
