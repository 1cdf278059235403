#include "solvers/eigen/energy_correction.hpp"

#include "runtime/support/parallel.hpp"
#include "solvers/eigen/basis.hpp"

namespace larmor {

EnergyCorrection::EnergyCorrection(const LineFields& fields, const VelocitySplit& split,
                                   double shift)
    : fields_(fields) {
  const int n_species = fields.model.plasma.n_species();
  const int count = fields.model.n_theta() * n_species;
  const auto between = [&](int i) { return split.between_shells(i / n_species, i % n_species); };
  bool is_needed = false;
  for (int i = 0; i < count; ++i) is_needed = is_needed || infinity_norm(between(i)) > 0;
  if (!is_needed) return;

  changes_.resize(count);
  std::vector<Matrix> transposed(count);
  parallel_for(count, [&](int i) {
    const Matrix rates = between(i) + split.scattering(i / n_species, i % n_species);
    const Matrix resolvent = inverse(shift * Matrix::identity(rates.rows()) - rates);
    changes_[i] = between(i) * resolvent;
    transposed[i] = shift * transpose(resolvent);
  });
  LineFields::Shapes weights;
  for (const std::vector<double>& moment : fields.moments) {
    weights.push_back(product(transposed, moment));
  }
  feedback_.emplace(fields, std::move(weights));
}

// The result is h + E·H, where (σ·(I − P) − S − E)·H = h. So H = R·(h + σ·P·H).
void EnergyCorrection::apply(Distribution& h) const {
  if (!feedback_) return;
  Distribution source = h;
  feedback_->solve(source);
  add_scaled(1, product(changes_, source), h);
}

template <class Value>
std::vector<Value> EnergyCorrection::product(const std::vector<Matrix>& matrices,
                                             const std::vector<Value>& values) const {
  const Model& model = fields_.model;
  const int size = model.velocity.per_species();
  const int parts = std::is_same_v<Value, double> ? 1 : 2;
  const std::vector<Value> state = fields_.line.unfold(values);
  std::vector<Value> result(state.size());
  parallel_for(static_cast<int>(matrices.size()), [&](int i) {
    const int species = i % model.plasma.n_species();
    const int first =
        species * size * model.n_points() + model.point(i / model.plasma.n_species(), 0, 0);
    const int pitch = parts * model.n_points();
    multiply(size, parts * model.spectrum.n_radial, size, matrices[i].values().data(), size,
             reinterpret_cast<const double*>(&state[first]), pitch,
             reinterpret_cast<double*>(&result[first]), pitch);
  });
  return fields_.line.fold(result);
}

}  // namespace larmor
