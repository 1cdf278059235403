#pragma once

#include <vector>

#include "runtime/device/complex.hpp"

namespace larmor {

// Takes values along a field line from one even grid to another. To more points it interpolates,
// with six at a time. To fewer it finds the values whose interpolation fits best, which undoes
// that.
class LineMap {
 public:
  // The counts are those of one poloidal turn. A line that is not closed is level beyond its ends.
  LineMap(int old_count, int new_count, int turns, bool is_closed);

  std::vector<Complex> operator()(const std::vector<Complex>& values) const;

 private:
  struct Term {
    int fine;
    int coarse;
    double weight;
  };

  void factor_fit();

  bool refines_;
  int size_;                 // of the result
  std::vector<Term> terms_;  // of the interpolation, in the order of `fine`
  int bandwidth_ = 0;
  std::vector<Complex> factors_;  // Cholesky's, of the fit's normal equations
};

}  // namespace larmor
