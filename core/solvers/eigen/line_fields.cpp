#include "solvers/eigen/line_fields.hpp"

#include <utility>

#include "equation/fields/field_moments.hpp"

namespace larmor {
namespace {

// entry(field, index, velocity, place)
template <class Entry>
LineFields::Shapes shapes_of(const Model& model, const FoldedLine& line, Entry entry) {
  LineFields::Shapes shapes(model.n_field(), std::vector<double>(line.size()));
  for (int f = 0; f < model.n_field(); ++f) {
    line.for_each([&](int i, int velocity, int q) {
      shapes[f][i] = entry(f, i, model.velocity.unpack(velocity), line.place(q));
    });
  }
  return shapes;
}

}  // namespace

LineFields::LineFields(const Model& host_model, const FoldedLine& folded)
    : model(host_model),
      line(folded),
      factors(shapes_of(model, line,
                        [&](int f, int /*i*/, VelocityIndex v, FoldedLine::Place at) {
                          return field_factor(model, f, at.theta,
                                              model.scaled_wavenumber(at.theta, 0, at.p), v);
                        })),
      potentials(shapes_of(model, line,
                           [&](int f, int i, VelocityIndex v, FoldedLine::Place /*at*/) {
                             const Species& species = model.plasma.species[v.species];
                             return species.charge / species.temperature * factors[f][i];
                           })),
      moments(shapes_of(model, line,
                        [&](int f, int i, VelocityIndex v, FoldedLine::Place at) {
                          return field_weight(model, f, at.theta, 0, at.p) *
                                 model.plasma.species[v.species].charge *
                                 model.density(at.theta, v.species) * model.velocity.weight(v) *
                                 factors[f][i];
                        })),
      energy_weights_(line.size()),
      plain_(*this, moments) {
  line.for_each([&](int i, int velocity, int q) {
    const VelocityIndex v = model.velocity.unpack(velocity);
    const int theta = line.place(q).theta;
    energy_weights_[i] = model.density(theta, v.species) *
                         model.plasma.species[v.species].temperature * model.velocity.weight(v) *
                         model.line.weight[theta];
  });
}

std::vector<LocalFields> LineFields::sums_of(const Shapes& weights,
                                             const Distribution& values) const {
  std::vector<LocalFields> fields(line.n_places());
  for (int shell = 0; shell < line.n_shells; ++shell) {
    for (int q = 0; q < line.n_places(); ++q) {
      const int first = line.index(shell, q);
      for (std::size_t f = 0; f < weights.size(); ++f) {
        Amplitude sum = 0;
        for (int i = first; i < first + line.n_xi; ++i) sum += weights[f][i] * values[i];
        fields[q][f] += sum;
      }
    }
  }
  return fields;
}

void LineFields::add_potential(double factor, const std::vector<LocalFields>& fields,
                               Distribution& values) const {
  for (int shell = 0; shell < line.n_shells; ++shell) {
    for (int q = 0; q < line.n_places(); ++q) {
      const int first = line.index(shell, q);
      for (std::size_t f = 0; f < potentials.size(); ++f) {
        const Amplitude field = factor * fields[q][f];
        for (int i = first; i < first + line.n_xi; ++i) values[i] += potentials[f][i] * field;
      }
    }
  }
}

LineFields::Feedback::Feedback(const LineFields& fields, Shapes weights)
    : fields_(fields), weights_(std::move(weights)) {
  const auto count = static_cast<int>(weights_.size());
  inverses_.assign(fields.line.n_places(), Matrix::identity(count));
  for (int source = 0; source < count; ++source) {
    const std::vector<double>& shape = fields.potentials[source];
    const auto responses = fields.sums_of(weights_, {shape.begin(), shape.end()});
    for (std::size_t q = 0; q < inverses_.size(); ++q) {
      for (int f = 0; f < count; ++f) inverses_[q](f, source) -= responses[q][f].real();
    }
  }
  for (Matrix& matrix : inverses_) matrix = inverse(matrix);
}

std::vector<LocalFields> LineFields::Feedback::solve(Distribution& values) const {
  std::vector<LocalFields> fields = fields_.sums_of(weights_, values);
  for (std::size_t q = 0; q < fields.size(); ++q) {
    const LocalFields sources = std::exchange(fields[q], {});
    const Matrix& matrix = inverses_[q];
    for (int f = 0; f < matrix.rows(); ++f) {
      for (int g = 0; g < matrix.rows(); ++g) fields[q][f] += matrix(f, g) * sources[g];
    }
  }
  fields_.add_potential(1, fields, values);
  return fields;
}

Distribution LineFields::nonadiabatic(Distribution h) const {
  plain_.solve(h);
  return h;
}

Distribution LineFields::dual(const Distribution& h) const {
  Distribution result = nonadiabatic(h);
  for (std::size_t i = 0; i < result.size(); ++i) result[i] *= energy_weights_[i];
  return result;
}

double LineFields::real_product(const Distribution& a, const Distribution& b) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t i = 0; i < a.size(); ++i) {
    sum += a[i].real() * b[i].real() + a[i].imag() * b[i].imag();
  }
  return sum;
}

}  // namespace larmor
