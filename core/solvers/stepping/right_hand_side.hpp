#pragma once

#include "equation/linear/linear_terms.hpp"
#include "equation/nonlinear/transposed_bracket.hpp"

namespace larmor {

// Forms the explicit ∂h/∂t a batch of velocities at a time and hands it to a stage update. Given
// the fields, batches are independent, so the update may overwrite the snapshot's h.
class RightHandSide {
 public:
  explicit RightHandSide(const PhaseSpace& space);

  // At the last stage, adds Σ|error| + i·Σ|solution| to *norms, which is on the device.
  // `window_done` is called as the update becomes final in each of the moments' windows.
  void advance(const Snapshot& state, const StageUpdate& update, Complex* norms,
               const std::function<void()>& window_done);

 private:
  void apply_bracket(const Snapshot& state, Batch batch, Interval theta, const StageUpdate& update,
                     Complex* norms);
  void apply_update(Batch batch, const StageUpdate& update, Complex* norms);

  const PhaseSpace& space_;
  LinearTerms linear_;
  int batch_size_;
  StateBuffer slopes_;
  std::unique_ptr<Bracket> bracket_;
  std::optional<TransposedBracket> transposed_bracket_;
};

// The pairs in a batch, for a rank that holds `block` and has `bytes` of scratch space. It is a
// multiple of `granule`, and evened out so that the last batch is not a sliver.
int batch_size_for(const Model& model, const Block& block, int granule, double bytes);

}  // namespace larmor
