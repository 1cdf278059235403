#include "equation/transfer/line_map.hpp"

#include <algorithm>

#include "problem/grids/quadrature.hpp"
#include "runtime/support/lapack_status.hpp"

extern "C" {
void zpbtrf_(const char*, const int*, const int*, larmor::Complex*, const int*, int*, std::size_t);
void zpbtrs_(const char*, const int*, const int*, const int*, const larmor::Complex*, const int*,
             larmor::Complex*, const int*, int*, std::size_t);
}

namespace larmor {

LineMap::LineMap(int old_count, int new_count, int turns, bool is_closed)
    : refines_(new_count >= old_count), size_(new_count * turns) {
  const std::vector<double> stencil = {-2, -1, 0, 1, 2, 3};
  const int coarse = std::min(old_count, new_count);
  const int fine = std::max(old_count, new_count);
  std::vector<double> places(fine);
  for (int t = 0; t < fine; ++t) places[t] = static_cast<double>(t * coarse % fine) / fine;
  const Matrix weights = interpolation_matrix(stencil, places);

  for (int i = 0; i < fine * turns; ++i) {
    const int behind = i / fine * coarse + i % fine * coarse / fine;
    for (int k = 0; k < weights.columns(); ++k) {
      const int point = behind + static_cast<int>(stencil[k]);
      const int within =
          is_closed ? (point + 2 * coarse) % coarse : std::clamp(point, 0, coarse * turns - 1);
      if (weights(i % fine, k) != 0) terms_.push_back({i, within, weights(i % fine, k)});
    }
  }
  if (refines_) return;
  bandwidth_ = is_closed ? size_ - 1 : weights.columns() - 1;
  factor_fit();
}

void LineMap::factor_fit() {
  const int pitch = bandwidth_ + 1;
  factors_.resize(static_cast<std::size_t>(pitch) * size_);
  for (const Term& column : terms_) {
    for (auto row = std::ranges::lower_bound(terms_, column.fine, {}, &Term::fine);
         row != terms_.end() && row->fine == column.fine; ++row) {
      const int below = row->coarse - column.coarse;
      if (below >= 0) factors_[column.coarse * pitch + below].re += row->weight * column.weight;
    }
  }
  int status = 0;
  zpbtrf_("L", &size_, &bandwidth_, factors_.data(), &pitch, &status, 1);
  check_lapack(status, "the state cannot be fitted to the theta grid");
}

std::vector<Complex> LineMap::operator()(const std::vector<Complex>& values) const {
  std::vector<Complex> result(size_);
  if (refines_) {
    for (const auto& [fine, coarse, weight] : terms_) result[fine] += weight * values[coarse];
    return result;
  }
  for (const auto& [fine, coarse, weight] : terms_) result[coarse] += weight * values[fine];
  const int pitch = bandwidth_ + 1;
  const int columns = 1;
  int status = 0;
  zpbtrs_("L", &size_, &bandwidth_, &columns, factors_.data(), &pitch, result.data(), &size_,
          &status, 1);
  return result;
}

}  // namespace larmor
