#include "solvers/eigen/arnoldi.hpp"

#include <cmath>

#include "runtime/support/complex_algebra.hpp"

namespace larmor {

Arnoldi::Arnoldi(const LineFields& fields, Map map, Distribution start, int most_steps)
    : map_(std::move(map)),
      most_steps_(std::min(most_steps, fields.pool.size)),
      basis_(fields, Precision::float32, most_steps_ + 1),
      start_norm_(basis_.add_orthonormal(std::move(start))[0].real()) {}

void Arnoldi::step() { columns_.push_back(basis_.add_orthonormal(map_(basis_.at(steps())))); }

void Arnoldi::step_to(int count, const std::function<void()>& poll) {
  while (steps() < count && can_step()) {
    poll();
    step();
  }
}

auto Arnoldi::ritz_pairs() const -> std::vector<RitzPair> {
  const std::size_t order = steps();
  std::vector<Amplitude> matrix(order * order);
  for (std::size_t j = 0; j < order; ++j) {
    for (std::size_t i = 0; i < std::min(j + 2, order); ++i) matrix[i * order + j] = columns_[j][i];
  }
  const Eigenpairs found = eigenpairs_of(steps(), matrix);
  std::vector<RitzPair> pairs;
  for (std::size_t i = 0; i < order; ++i) {
    const Amplitude* vector = &found.vectors[i * order];
    pairs.push_back({found.values[i],
                     std::abs(columns_.back().back() * vector[order - 1]),
                     {vector, vector + order}});
  }
  return pairs;
}

// They stop short of overflowing.
std::vector<Amplitude> Arnoldi::polynomials_at(Amplitude value) const {
  constexpr double huge = 1e100;
  constexpr double tiny = 1e-30;
  std::vector<Amplitude> values{1};
  for (const std::vector<Amplitude>& column : columns_) {
    Amplitude next = value * values.back();
    for (std::size_t i = 0; i < values.size(); ++i) next -= column[i] * values[i];
    values.push_back(next / std::max(column.back().real(), tiny));
    if (std::norm(values.back()) > huge) break;
  }
  return values;
}

double Arnoldi::hidden_share(Amplitude value) const {
  double sum = 0;
  for (const Amplitude p : polynomials_at(value)) sum += std::norm(p);
  return 1 / std::sqrt(sum);
}

// The residual's coordinates are conj(p_k(0))/Σ|p_k(0)|². The rest is back substitution, in the
// rows below the first.
Distribution Arnoldi::solution() const {
  std::vector<Amplitude> rest = polynomials_at(0);
  const double share = hidden_share(0);
  for (Amplitude& value : rest) value = -std::conj(value) * (share * share * start_norm_);
  std::vector<Amplitude> weights(rest.size() - 1);
  for (std::size_t j = weights.size(); j-- > 0;) {
    weights[j] = rest[j + 1] / std::max(columns_[j][j + 1].real(), 1e-30);
    for (std::size_t i = 0; i <= j; ++i) rest[i] -= columns_[j][i] * weights[j];
  }
  return basis_.combine(weights);
}

}  // namespace larmor
