#include "equation/collisions/collision_step.hpp"

#include <cmath>

#include "equation/collisions/dense_step.hpp"
#include "equation/collisions/factored_step.hpp"
#include "equation/collisions/transposed_step.hpp"
#include "equation/fields/field_moments.hpp"
#include "equation/linear/trapping.hpp"
#include "equation/linear/velocity_mixing.hpp"
#include "equation/state/stage_update.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

// COLLISION_MODEL=5: the fields stay fixed and the matrix is the same for every (kx, ky).
class SimpleCollisionStep final : public CollisionStep {
 public:
  explicit SimpleCollisionStep(const PhaseSpace& space)
      : space_(space),
        change_(space, trapping_block_size(space.model),
                [&model = space.model, terms = CollisionTerms(space.model)](int t, int s) {
                  const Matrix implicit =
                      implicit_species_matrix(model, terms.test_particle(t, s), t, s);
                  // H′ − H = A⁻¹·Δt·C·H, and Δt·C = 2(I − A).
                  return solve(implicit, 2 * (Matrix::identity(implicit.rows()) - implicit));
                }) {}

  // The blocks that other ranks share come last, so that their messages have time to arrive.
  void apply(Registers& registers, const Complex* fields) override {
    const PhaseSpaceView& view = space_.view();
    const Perturbation state{registers.state(), fields, nullptr, nullptr};
    const Batch interior = change_.interior();
    const int tail = interior.first + interior.count;
    change_.share(state);
    for (const Batch batch :
         {interior, Batch{0, interior.first}, Batch{tail, view.n_pairs - tail}}) {
      change_.apply(state, batch, view.slice(state.h, 2 * batch.first),
                    view.slice(registers[1].data(), 2 * batch.first));
    }
    registers.make_state(1);
  }

  // Takes the step again, with the mean of the fields before and after a first try.
  void apply_to_second_order(Registers& registers, FieldSolver& solver) override {
    if (mean_fields_.empty()) mean_fields_ = {space_.device, solver.fields().size()};
    const StatePointer mean = mean_fields_.data();
    const auto update_mean = [&](const StageUpdate& update) {
      space_.device.launch(ApplyStageUpdate{space_.view(), update, 0, space_.view().n_field,
                                            solver.fields().data()});
    };
    update_mean(StageUpdate::storing(mean));
    apply(registers, solver.fields().data());
    solver.solve(registers.state(), FieldSolver::Need::fields);
    space_.device.begin_phase(Phase::collisions);
    update_mean({1, 1, false, {mean}, {mean}, {{0.5, {0.5}}}});
    registers.make_state(1);
    apply(registers, mean_fields_.data());
  }

 private:
  const PhaseSpace& space_;
  VelocityMixing change_;
  Buffer<Complex> mean_fields_;
};

bool is_simple(const Model& model) {
  return model.parameters.collisions.model == CollisionModel::simple_lorentz;
}

using Factory = TransposedCollisionStep::Factory;

// The operator is built once for all the blocks that it is asked for.
Factory coupled_steps(const Model& model, Registers& scratch) {
  if (has_dense_collisions(model)) {
    return [matrix = collision_matrix_of(model)](const PhaseSpace& space) {
      return std::make_unique<DenseCollisionStep>(space, matrix);
    };
  }
  return [&scratch, terms = CollisionTerms(model)](const PhaseSpace& space) {
    return std::make_unique<FactoredCollisionStep>(space, terms, scratch);
  };
}

// On a coarse grid, which has as many: the operator of a fine one takes gigabytes to build.
double count_restoring_terms(const Model& model) {
  Parameters coarse = model.parameters;
  coarse.resolution.n_energy = std::min(coarse.resolution.n_energy, 4);
  coarse.resolution.n_xi = std::min(coarse.resolution.n_xi, 4);
  return static_cast<double>(CollisionTerms(Model(coarse, model.plasma)).restoring_terms().size());
}

}  // namespace

std::unique_ptr<CollisionStep> make_collision_step(const PhaseSpace& space, Registers& scratch) {
  if (is_simple(space.model)) return std::make_unique<SimpleCollisionStep>(space);
  const Factory make_step = coupled_steps(space.model, scratch);
  if (space.team.velocity.size() == 1) return make_step(space);
  return std::make_unique<TransposedCollisionStep>(space, make_step);
}

bool collisions_need_fields(const Model& model, const Block& block) {
  return is_simple(model) || block.toroidal.first < FieldCoupling(model).explicit_modes();
}

bool collisions_couple_species(const Model& model) { return !is_simple(model); }

Offset register_size(const Model& model, const Decomposition& decomposition, GridPosition at) {
  const Offset size = decomposition.state(at).size();
  if (is_simple(model)) return size;
  return std::max(
      size, CollisionScratch::register_size(decomposition.collisions(at), precision_of(model)));
}

CollisionBytes::CollisionBytes(const Model& model) : dense(has_dense_collisions(model)) {
  const double velocities = model.velocity.size();
  if (is_simple(model)) {
    per_theta = sizeof(double) * velocities * model.velocity.n_xi;
  } else if (dense) {
    per_point = sizeof(double) * square(velocities);
  } else {
    const double rank =
        count_restoring_terms(model) + (FieldCoupling(model).any_implicit() ? model.n_field() : 0);
    const double field_parts = model.plasma.n_species() * model.n_field();
    per_point = sizeof(Complex) * (rank * (std::ceil(rank / 2) + 2) + field_parts);
    // Two matrices, and room for the Schur form or the kept responses.
    // It is a bound, since M's blocks are smaller where collisions leave the energy alone.
    const int size = model.velocity.per_species();
    const bool keeps =
        FactoredCollisionStep::has_room_for_responses(model, static_cast<int>(rank), size);
    const double responses = keeps ? 2 * std::ceil(rank / 2) * model.plane_size() : 0;
    per_theta = sizeof(double) * velocities * (2.0 * size + std::max<double>(size, responses));
  }
}

Matrix implicit_species_matrix(const Model& model, const Matrix& test_particle, int theta,
                               int species) {
  Matrix rate = test_particle;
  if (!model.stepping.explicit_trapping) rate += trapping_matrix(model, theta, species);
  return Matrix::identity(rate.rows()) - model.time_step() / 2 * rate;
}

FieldCoupling::FieldCoupling(const Model& model) : model_(model) {
  if (!model.parameters.collisions.implicit_fields && !model.stepping.automatic) {
    explicit_modes_ = model.spectrum.n_toroidal;
  } else if (model.plasma.adiabatic_electrons() && model.spectrum.has_zonal_modes()) {
    // The zonal response couples different θ, which the implicit step cannot.
    explicit_modes_ = 1;
  }
}

double FieldCoupling::weight(int field, int theta, int n, int p) const {
  if (n < explicit_modes_ || model_.spectrum.is_unused(n, p)) return 0;
  return field_weight(model_, field, theta, n, p);
}

}  // namespace larmor
