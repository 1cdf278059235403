#include "solvers/eigen/inverse/shifted_inverse.hpp"

#include "runtime/support/math.hpp"
#include "solvers/eigen/inverse/factor_kernels.hpp"

namespace larmor {
namespace {

// A passing electron carries a response this many turns each way before the band loses it.
int turns_kept() {
  const char* e = getenv("TURNS");
  return e ? atoi(e) : 4;
}

BandView band_of(const ShellView& equation, int n_theta) {
  const int places = SubtractResponses::tile_blocks * equation.block_places();
  const int tiles = divide_up(equation.n_places, places);
  return {equation.n_places * equation.n_moments,
          places * equation.n_moments,
          std::min(divide_up(2 * turns_kept() * n_theta, places), tiles),
          {}};
}

// Each needs its own scratch.
int tiles_at_once(const BandView& band, int concurrency) {
  constexpr int most = 32;
  return std::min({band.n_tiles(), concurrency, most});
}

}  // namespace

ShiftedInverse::ShiftedInverse(const LineFields& fields, double shift, Precision precision,
                               const std::function<void()>& poll)
    : fields_(fields),
      device_(fields.space.device),
      shift_(shift),
      precision_(precision),
      split_(fields.model, 0.003 * shift),
      equation_(fields, &split_, shift, precision),
      correction_(fields, split_, shift, precision, false),
      band_(band_of(equation_.view(), fields.model.n_theta())) {
  factor_shells(poll);
  form_complement(poll);
  band_work_ = {device_, precision_, static_cast<std::size_t>(band_.tile * band_.pitch())};
  for (int k = 0; k < band_.n_tiles(); ++k) {
    poll();
    device_.launch(InvertBandPivot{band_, k, band_work_.data()});
    device_.launch(EliminateBandRows{band_, k});
  }
}

void ShiftedInverse::factor_shells(const std::function<void()>& poll) {
  constexpr int blocks_between_polls = 16;
  const ShellView& view = equation_.view();
  const std::size_t per_block = view.n_shells() * ShellFactors{view, {}}.block_size();
  inverses_ = {device_, precision_, view.n_blocks() * per_block};
  const StateBuffer work(device_, precision_, FactorShells::work_blocks * per_block);
  for (int first = 0; first < view.n_blocks(); first += blocks_between_polls) {
    poll();
    const int end = std::min(first + blocks_between_polls, view.n_blocks());
    device_.launch(FactorShells{{view, inverses_.data()}, first, end, work.data()});
  }
}

void ShiftedInverse::form_complement(const std::function<void()>& poll) {
  complement_ = {device_, precision_, static_cast<std::size_t>(band_.order * band_.pitch())};
  band_.entries = complement_.data();
  const int at_once = tiles_at_once(band_, device_.concurrency());
  SubtractResponses kernel{{equation_.view(), inverses_.data()}, band_, 0, 0, {}};
  const StateBuffer work(device_, precision_, at_once * kernel.work_size());
  kernel.work = work.data();
  for (; kernel.first_tile < band_.n_tiles(); kernel.first_tile += at_once) {
    poll();
    kernel.n_tiles = std::min(at_once, band_.n_tiles() - kernel.first_tile);
    device_.launch(kernel);
  }
}

Distribution ShiftedInverse::apply_adjoint(const Distribution& h) {
  if (!adjoint_correction_) adjoint_correction_.emplace(fields_, split_, shift_, precision_, true);
  return solve(adjoint_correction_->apply(h), true);
}

// With A·H − B·m = h and m = V·H:   (I − V·A⁻¹·B)·m = V·A⁻¹·h,   H = A⁻¹·(h + B·m).
Distribution ShiftedInverse::solve(Distribution h, bool is_adjoint) const {
  const ShellPass pass = equation_.take_moments(inverses_.data(), is_adjoint, h);
  device_.launch(SolveBand{band_, is_adjoint, pass.moments, band_work_.data()});
  device_.launch(FinishShells{pass, nullptr, h.data()});
  fields_.remove_potential(h);
  return h;
}

double ShiftedInverse::bytes(const Model& model, Precision precision, int concurrency) {
  const VelocityGrid& grid = model.velocity;
  ShellView view{};
  view.n_places = model.n_points();
  view.n_xi = grid.n_xi;
  view.n_moments = model.n_field() + 2 * grid.n_species;
  view.most_kinds = model.n_field() + 2;
  view.reach = model.parameters.dissipation.theta.half_order;
  const double unknowns = static_cast<double>(grid.size()) * view.n_places;
  const double rows = 2.0 * view.reach * grid.n_xi;
  const BandView band = band_of(view, model.n_theta());
  const SubtractResponses responses{{view, {}}, band, 0, 0, {}};
  const double work =
      std::max(FactorShells::work_blocks * rows * 2 * view.reach * grid.size(),
               tiles_at_once(band, concurrency) * static_cast<double>(responses.work_size()));
  const double corrections = 2.0 * VelocitySplit::n_theta(model) * grid.size() * grid.per_species();
  const double values = unknowns * (rows + 7) + work + corrections +
                        static_cast<double>(band.pitch()) * (band.order + band.tile);
  const double tables = sizeof(ShellView::Coupling) * view.most_kinds + sizeof(Complex) +
                        2 * sizeof(double) * model.n_field();
  return static_cast<double>(bytes_per_value(precision)) * values + unknowns * tables;
}

}  // namespace larmor
