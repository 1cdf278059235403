#include "solvers/eigen/basis.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "runtime/support/complex_algebra.hpp"

namespace larmor {

template <class Real>
Basis<Real>::Basis(const LineFields& fields, int capacity)
    : fields_(fields), size_(fields.line.size()) {
  values_.reserve(std::size_t{1} * capacity * size_);
}

template <class Real>
Distribution Basis<Real>::at(int index) const {
  const auto first = values_.begin() + std::ptrdiff_t{index} * size_;
  return {first, first + size_};
}

template <class Real>
Distribution Basis<Real>::combine(const std::vector<Amplitude>& weights) const {
  const std::vector<std::complex<Real>> own(weights.begin(), weights.end());
  const auto first = std::ranges::find_if(weights, [](Amplitude w) { return w != 0.0; });
  const std::size_t skipped = first - weights.begin();
  std::vector<std::complex<Real>> sum(size_);
  if (skipped < own.size()) {
    multiply<Real>(1, size_, static_cast<int>(own.size() - skipped), 1, &own[skipped],
                   &values_[skipped * size_], 0, sum.data());
  }
  return {sum.begin(), sum.end()};
}

template <class Real>
std::vector<Amplitude> Basis<Real>::products(const Distribution& x, int first) const {
  const std::vector<std::complex<Real>> own(x.begin(), x.end());
  std::vector<std::complex<Real>> result(count());
  if (first < count()) {
    inner_products(count() - first, size_, &values_[std::size_t{1} * first * size_], own.data(),
                   &result[first]);
  }
  return {result.begin(), result.end()};
}

// A pass over the basis is repeated if it took most of h away. Most of a Krylov vector lies along
// the last few, so taking those first usually leaves one whole pass enough.
template <class Real>
std::vector<Amplitude> Basis<Real>::add_orthonormal(Distribution h) {
  constexpr int recent = 4;
  constexpr int most_passes = 4;
  std::vector<Amplitude> coordinates(count());
  Distribution dual = fields_.dual(h);
  const double whole = std::sqrt(LineFields::real_product(h, dual));
  double size = whole;
  for (int pass = 0; pass < most_passes; ++pass) {
    const int first = pass == 0 ? std::max(count() - recent, 0) : 0;
    const std::vector<Amplitude> shares = products(dual, first);
    add_scaled(-1, combine(shares), h);
    add_scaled(1, shares, coordinates);
    dual = fields_.dual(h);
    const double before = std::exchange(size, std::sqrt(LineFields::real_product(h, dual)));
    if (first == 0 && size > before / 2) break;
  }
  const bool is_new = size > 100 * std::numeric_limits<Real>::epsilon() * whole;
  coordinates.emplace_back(is_new ? size : 0);
  if (!is_new) return coordinates;
  for (Amplitude& value : h) value *= 1 / size;
  add(h);
  return coordinates;
}

template class Basis<float>;
template class Basis<double>;

void add_scaled(Amplitude factor, const Distribution& from, Distribution& to) {
  for (std::size_t i = 0; i < from.size(); ++i) {
    to[i] += times(factor, from[i]);
  }
}

}  // namespace larmor
