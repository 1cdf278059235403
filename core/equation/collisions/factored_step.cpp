#include "equation/collisions/factored_step.hpp"

#include <cassert>

#include "equation/collisions/response_kernels.hpp"
#include "runtime/support/math.hpp"

namespace larmor {

bool FactoredCollisionStep::has_room_for_responses(const Model& model, int rank, int block_size) {
  return Offset{divide_up(rank, 2)} * model.plane_size() <= block_size;
}

FactoredCollisionStep::FactoredCollisionStep(const PhaseSpace& space, const CollisionTerms& terms,
                                             Registers& scratch, double condition_limit)
    : space_(space),
      coupling_(space.model),
      species_(space, terms, condition_limit),
      n_field_terms_(coupling_.any_implicit() ? space.model.n_field() : 0),
      rank_(n_field_terms_ + static_cast<int>(terms.restoring_terms().size())),
      responses_(tile_tables(terms, Side::response)),
      moment_tables_(tile_tables(terms, Side::moment)),
      capacitance_(space.device, space.per_point(divide_up(rank_, 2) * rank_)),
      moments_(space.device, space.per_point(rank_)),
      amplitudes_(space.device, space.per_point(rank_)) {
  const Model& model = space.model;
  density_ = space.theta_table(model.plasma.n_species(),
                               [&](int t, int s) { return model.density(t, s); });
  std::vector<double> charges;
  for (const Species& species : model.plasma.species) charges.push_back(species.charge);
  charge_ = {space.device, charges};
  if (space.chunks(1) > 1) partial_moments_ = {space.device, space.chunks(1) * moments_.size()};
  if (has_room_for_responses(model, rank_, species_.block_size())) {
    kept_responses_ = {space.device,
                       space.per_point(2 * divide_up(rank_, 2) * space.view().n_pairs)};
  }
  if (rank_ > 0) invert_capacitance(terms, CollisionScratch::in(scratch[1], scratch[2]));
  if (species_.can_be_fused() && !keeps_responses()) {
    fuse_with(make_fused_solver(space.device, space.view()));
  }
}

void FactoredCollisionStep::fuse_with(std::unique_ptr<FusedSolver> solver) {
  assert(!solver || species_.can_be_fused());
  fused_ = std::move(solver);
  if (fused_ && n_field_terms_ > 0) {
    field_parts_ = {space_.device, space_.per_point(space_.view().n_species * n_field_terms_)};
  }
}

FactoredCollisionStep::TileTables FactoredCollisionStep::tile_tables(const CollisionTerms& terms,
                                                                     Side side) const {
  constexpr int slots = TermTiles::slots;
  constexpr int partners = TermTiles::partners;
  const PhaseSpaceView& view = space_.view();
  const int count = terms.restoring_terms().empty() ? 0 : divide_up(view.n_species, partners);
  std::vector<int> indices(static_cast<std::size_t>(count) * view.n_species * slots, -1);
  std::vector<double> factors(static_cast<std::size_t>(count) * view.n_pairs * slots);

  const bool response = side == Side::response;
  const double scale = response ? -space_.model.time_step() / 2 : 1;
  int index = n_field_terms_;
  for (const RestoringTerm& term : terms.restoring_terms()) {
    const int species = response ? term.target : term.source;
    const int partner = response ? term.source : term.target;
    const std::vector<double>& values = response ? term.response : term.moment;
    const int list = partner / partners * view.n_species + species;
    const int slot = term.kind * partners + partner % partners;
    indices[list * slots + slot] = index++;
    for (int i = 0; i < view.pairs_per_species; ++i) {
      factors[(list * view.pairs_per_species + i) * slots + slot] = scale * values[2 * i];
    }
  }
  TileTables tables{{space_.device, indices}, {space_.device, factors}, {}};
  tables.view = {count, terms.finite_gyroradius(), tables.terms.data(), tables.factors.data()};
  return tables;
}

void FactoredCollisionStep::invert_capacitance(const CollisionTerms& terms,
                                               const CollisionScratch& scratch) {
  const Model& model = space_.model;
  const PointMatrices matrices{rank_, capacitance_.data()};

  const FormNonadiabatic no_state{space_.view(), {}, nullptr, 0, {}};

  // Two columns at a time, as the real and imaginary parts of the amplitudes.
  const std::vector<Complex> real_unit(space_.block.n_points(), {1, 0});
  const std::vector<Complex> imaginary_unit(space_.block.n_points(), {0, 1});
  for (int column = 0; column < rank_; column += 2) {
    amplitudes_.zero();
    amplitudes_.upload(real_unit, space_.per_point(column));
    if (column + 1 < rank_) amplitudes_.upload(imaginary_unit, space_.per_point(column + 1));
    for (const RowWindow& window : scratch.windows(space_)) {
      const Complex* y = solve_species(no_state, amplitudes_.data(), window, scratch);
      project(window, y, matrices.column_pair(space_.view(), 0, column));
      if (!keeps_responses()) continue;
      Complex* kept = kept_responses_.data() + space_.per_point(column * space_.view().n_pairs);
      space_.device.launch(KeepResponses{space_.view(), window, y, kept});
    }
  }

  std::vector<Buffer<double>> tables;
  std::vector<const double*> weights;
  for (int f = 0; f < n_field_terms_; ++f) {
    tables.push_back(
        space_.point_table([&](int t, int n, int p) { return coupling_.weight(f, t, n, p); }));
    weights.push_back(tables.back().data());
  }
  const Buffer<double> one = space_.point_table([](int, int, int) { return 1.0; });
  const Buffer<double> wavenumber_squared = space_.point_table(
      [&](int t, int n, int p) { return square(model.scaled_wavenumber(t, n, p)); });
  for (const RestoringTerm& term : terms.restoring_terms()) {
    const bool perpendicular = term.kind == RestoringTerm::perpendicular_momentum;
    weights.push_back(perpendicular ? wavenumber_squared.data() : one.data());
  }
  const Buffer<const double*> weight_list(space_.device, weights);
  space_.device.launch(
      InvertCapacitance{space_.view(), matrices, weight_list.data(), amplitudes_.data()});
}

Complex* FactoredCollisionStep::solve_species(const FormNonadiabatic& explicit_part,
                                              const Complex* amplitudes, const RowWindow& window,
                                              const CollisionScratch& scratch) {
  // The source is h itself, and already laid out as a window's array.
  if (amplitudes == nullptr && explicit_part.n_modes == 0 &&
      window.n_rows == space_.view().n_rows() && explicit_part.precision() == Precision::float64) {
    return species_.solve(window, explicit_part.h.as<double>(), scratch.source, scratch.spare);
  }
  space_.device.launch(
      FormCollisionSource{explicit_part, responses_.view, amplitudes, n_field_terms_ > 0,
                          space_.chunks(space_.view().n_species), window, scratch.source});
  return species_.solve(window, scratch.source, scratch.source, scratch.spare);
}

void FactoredCollisionStep::project(const RowWindow& window, const Complex* y, Complex* moments) {
  const int chunks = space_.chunks(1);
  space_.device.launch(ProjectOntoTerms{space_.view(), moment_tables_.view, density_.data(),
                                        charge_.data(), n_field_terms_ > 0, window, y, rank_,
                                        chunks, chunks > 1 ? partial_moments_.data() : moments});
  if (chunks == 1) return;
  space_.device.launch(
      SumProjections{space_.view(), window, rank_, chunks, partial_moments_.data(), moments});
}

void FactoredCollisionStep::find_amplitudes(const RowWindow& window) {
  space_.device.launch(ApplyCapacitance{
      space_.view(), {rank_, capacitance_.data()}, window, moments_.data(), amplitudes_.data()});
}

void FactoredCollisionStep::advance_fused(const FormNonadiabatic& explicit_part) {
  const PhaseSpaceView& view = space_.view();
  const RowWindow all{0, view.n_rows(), view.n_radial};
  const SpeciesSolve solve{species_.factors(), explicit_part, n_field_terms_ > 0, responses_.view,
                           amplitudes_.data()};
  if (rank_ > 0) {
    fused_->project({solve, moment_tables_.view, density_.data(), charge_.data(), moments_.data(),
                     field_parts_.data()});
    if (n_field_terms_ > 0) {
      space_.device.launch(SumProjections{view, all, n_field_terms_, view.n_species,
                                          field_parts_.data(), moments_.data()});
    }
    find_amplitudes(all);
  }
  fused_->finish(solve);
}

void FactoredCollisionStep::advance(StatePointer h, const Complex* fields,
                                    const CollisionScratch& scratch) {
  Device& device = space_.device;
  const FormNonadiabatic explicit_part{space_.view(), h, fields,
                                       space_.modes_below(coupling_.explicit_modes()), h};
  if (fused_) return advance_fused(explicit_part);
  for (const RowWindow& window : scratch.windows(space_)) {
    Complex* y = solve_species(explicit_part, nullptr, window, scratch);
    if (rank_ > 0) {
      project(window, y, moments_.data());
      find_amplitudes(window);
      if (keeps_responses()) {
        device.launch(AddResponses{space_.view(), window, rank_, kept_responses_.data(),
                                   amplitudes_.data(), y});
      } else {
        y = solve_species(explicit_part, amplitudes_.data(), window, scratch);
      }
    }
    // The fields' amplitudes are the fields of y.
    device.launch(FinishCollisions{explicit_part, window, y,
                                   n_field_terms_ > 0 ? amplitudes_.data() : nullptr});
  }
}

}  // namespace larmor
