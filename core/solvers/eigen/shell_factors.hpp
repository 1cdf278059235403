#pragma once

#include <functional>

#include "solvers/eigen/shell_equation.hpp"

namespace larmor {

// Solves a ShellEquation for many right sides at once, each a column of an array
// [place][ξ][column]. Only the inverses of the eliminated diagonal blocks are kept, since the
// blocks beside them are sparse.
template <class Real>
class ShellFactors {
 public:
  using Value = std::complex<Real>;

  ShellFactors(ShellEquation shell_equation, const VelocitySplit& split);

  // values ← A⁻¹·values. The blocks before `first_block` must be zero.
  void solve(Value* values, int columns, int first_block = 0) const;

  // One column of values += the column of B for a moment at a place.
  void add_source(int moment, int place, Value* column, int columns) const;

  // values += B·m, for one column, where m is given by moment and place.
  void add_sources(const std::function<Value(int, int)>& moment_at, Value* values) const;

  // sums[column] += the moment of each column at a place.
  void add_moment(int moment, int place, const Value* values, int columns, Value* sums) const;

  const ShellEquation equation;

 private:
  int rows_of(int block) const;
  void add_coupling(int block, int other, Real sign, const Value* from, int columns,
                    Value* to) const;

  std::vector<std::vector<Value>> inverses_;  // [block]
};

}  // namespace larmor
