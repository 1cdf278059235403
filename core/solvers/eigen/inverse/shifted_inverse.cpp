#include "solvers/eigen/inverse/shifted_inverse.hpp"

#include "solvers/eigen/inverse/factor_kernels.hpp"

namespace larmor {
namespace {

StateBuffer factor_shells(Device& device, const ShellView& view, Precision precision,
                          const std::function<void()>& poll) {
  constexpr int blocks_between_polls = 16;
  const std::size_t per_block = view.n_shells() * ShellFactors{view, {}}.block_size();
  StateBuffer inverses(device, precision, view.n_blocks() * per_block);
  const StateBuffer work(device, precision, FactorShells::work_blocks * per_block);
  for (int first = 0; first < view.n_blocks(); first += blocks_between_polls) {
    poll();
    const int end = std::min(first + blocks_between_polls, view.n_blocks());
    device.launch(FactorShells{{view, inverses.data()}, first, end, work.data()});
  }
  return inverses;
}

}  // namespace

ShiftedInverse::ShiftedInverse(const LineFields& fields, double shift, Precision precision,
                               double band_error, const std::function<void()>& poll)
    : fields_(fields),
      device_(fields.space.device),
      shift_(shift),
      precision_(precision),
      split_(fields.model, 0.003 * shift),
      equation_(fields, &split_, shift, precision),
      correction_(fields, split_, shift, precision, false),
      inverses_(factor_shells(device_, equation_.view(), precision, poll)),
      complement_(fields, equation_, inverses_.data(), band_error, poll) {}

Distribution ShiftedInverse::apply_adjoint(const Distribution& h) {
  if (!adjoint_correction_) adjoint_correction_.emplace(fields_, split_, shift_, precision_, true);
  return solve(adjoint_correction_->apply(h), true);
}

// With A·H − B·m = h and m = V·H:   (I − V·A⁻¹·B)·m = V·A⁻¹·h,   H = A⁻¹·(h + B·m).
Distribution ShiftedInverse::solve(Distribution h, bool is_adjoint) const {
  const ShellPass pass = equation_.take_moments(inverses_.data(), is_adjoint, h);
  complement_.solve(pass.moments, is_adjoint);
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
  const double work = FactorShells::work_blocks * rows * 2 * view.reach * grid.size();
  const double corrections = 2.0 * VelocitySplit::n_theta(model) * grid.size() * grid.per_species();
  const double values = unknowns * (rows + 7) + work + corrections +
                        SchurComplement::values_needed(model, view, concurrency);
  const double tables = sizeof(ShellView::Coupling) * view.most_kinds + sizeof(Complex) +
                        2 * sizeof(double) * model.n_field();
  return static_cast<double>(bytes_per_value(precision)) * values + unknowns * tables;
}

}  // namespace larmor
