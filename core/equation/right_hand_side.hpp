#pragma once

#include "equation/collisions/collision_rate.hpp"
#include "equation/fields/field_solver.hpp"
#include "equation/linear/linear_terms.hpp"
#include "equation/nonlinear/transposed_bracket.hpp"

namespace larmor {

// The sum of the chosen terms of ∂h/∂t. It knows nothing of time steps, and several can share one
// field solver. Every rank makes the same calls.
//
// The sum is formed a batch of velocities at a time, and so never needs a distribution's room.
class RightHandSide {
 public:
  // `most_sources` bounds those of the updates, which lets a GPU compile a faster bracket.
  RightHandSide(const PhaseSpace& space, FieldSolver& field_solver, const TermChoice& terms,
                int most_sources = StageUpdate::capacity);

  // out = ∂h/∂t, which is zero for the species that were not chosen. The solver is left with the
  // fields of h.
  void apply(StatePointer h, StatePointer out);

  // Hands ∂h/∂t to an update, which may overwrite h and leaves out the other species. The solver
  // must have the fields of h, and the next call to it must be solve(update.targets[0]) unless the
  // update is the last. That one adds Σ|error| + i·Σ|solution| to *norms, which is on the device.
  void advance(StatePointer h, const Complex* removed_by_source, const StageUpdate& update,
               Complex* norms);

  void leave_out_streaming(Interval species) { linear_.leave_out_streaming(species); }

 private:
  struct Destination {
    const StageUpdate& update;
    Complex* norms;
    bool begins_next_fields;  // so that their messages travel while the bracket is finished
    double of_h = 0;          // the update wants ∂h/∂t + of_h·h
  };

  void evaluate(StatePointer h, const Complex* removed_by_source, const Destination& to);
  void evaluate_batch(const Perturbation& state, Batch batch, const Destination& to);
  void finish_with_bracket(const Perturbation& state, Batch batch, Interval theta,
                           const Destination& to);
  void finish_without_bracket(Batch batch, const Destination& to);

  const PhaseSpace& space_;
  FieldSolver& field_solver_;
  bool has_all_species_;
  bool is_one_kernel_ = false;
  LinearTerms linear_;
  std::unique_ptr<CollisionRate> collisions_;
  std::vector<Batch> batches_;
  StateBuffer slopes_;
  std::unique_ptr<Bracket> bracket_;
  std::optional<TransposedBracket> transposed_bracket_;
};

// The pairs in a batch, for a rank that holds `block` and has `bytes` of scratch space. It is a
// multiple of `granule`, and evened out so that the last batch is not a sliver.
int batch_size_for(const Model& model, const Block& block, int granule, double bytes);

}  // namespace larmor
