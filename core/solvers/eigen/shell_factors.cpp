#include "solvers/eigen/shell_factors.hpp"

#include <algorithm>

#include "runtime/support/complex_algebra.hpp"

namespace larmor {
namespace {

// to += factor·from. Written in parts, so that it is vectorised.
template <class Real>
void add_multiple(std::complex<Real> factor, const std::complex<Real>* from, int count,
                  std::complex<Real>* to) {
  const auto* source = reinterpret_cast<const Real*>(from);
  auto* target = reinterpret_cast<Real*>(to);
  const Real re = factor.real();
  const Real im = factor.imag();
#pragma omp simd
  for (int i = 0; i < 2 * count; ++i) target[i] += re * source[i];
  if (im == 0) return;
#pragma omp simd
  for (int i = 0; i < 2 * count; i += 2) {
    target[i] -= im * source[i + 1];
    target[i + 1] += im * source[i];
  }
}

}  // namespace

// D′ = D − (the block before it)·D′⁻¹·(the block above it)
template <class Real>
ShellFactors<Real>::ShellFactors(ShellEquation shell_equation, const VelocitySplit& split)
    : equation(std::move(shell_equation)) {
  const FoldedLine& line = equation.line;
  const int n_xi = line.n_xi;
  for (int block = 0; block < line.n_blocks(); ++block) {
    const int rows = rows_of(block);
    std::vector<Value> identity(std::size_t{1} * rows * rows);
    std::vector<Value> matrix = identity;
    for (int row = 0; row < rows; ++row) {
      const int q = line.block_start(block) + row / n_xi;
      const Matrix& rates = split.within_shell(line.place(q).theta, equation.shell);
      Value* entries = &matrix[row * rows + row / n_xi * n_xi];
      for (int xi = 0; xi < n_xi; ++xi) entries[xi] = static_cast<Real>(-rates(row % n_xi, xi));
      entries[row % n_xi] += Value(equation.diagonal[q * n_xi + row % n_xi]);
      identity[row * rows + row] = 1;
    }
    add_coupling(block, block, 1, identity.data(), rows, matrix.data());
    if (block > 0) {
      const int rows_above = rows_of(block - 1);
      const int columns = rows;
      std::vector<Value> above(std::size_t{1} * rows_above * columns);
      std::vector<Value> eliminated = above;
      add_coupling(block - 1, block, 1, identity.data(), columns, above.data());
      multiply<Real>(rows_above, columns, rows_above, 1, inverses_.back().data(), above.data(), 0,
                     eliminated.data());
      add_coupling(block, block - 1, -1, eliminated.data(), columns, matrix.data());
    }
    invert_in_place(rows, matrix.data());
    inverses_.push_back(std::move(matrix));
  }
}

template <class Real>
int ShellFactors<Real>::rows_of(int block) const {
  const FoldedLine& line = equation.line;
  return (line.block_start(block + 1) - line.block_start(block)) * line.n_xi;
}

// to += sign·A(block, other)·from, of streaming alone. Each array starts at its own block.
template <class Real>
void ShellFactors<Real>::add_coupling(int block, int other, Real sign, const Value* from,
                                      int columns, Value* to) const {
  const FoldedLine& line = equation.line;
  const int n_xi = line.n_xi;
  const int first = line.block_start(block);
  const int first_other = line.block_start(other);
  for (int q = first; q < line.block_start(block + 1); ++q) {
    for (int steps = -line.reach; steps <= line.reach; ++steps) {
      const auto& [place, phase] = line.neighbour(q, steps);
      if (place < first_other || place >= first_other + line.block_places()) continue;
      const Value* source = from + (place - first_other) * n_xi * columns;
      Value* target = to + (q - first) * n_xi * columns;
      const Value turn = sign * Value(phase);
      for (int xi = 0; xi < n_xi; ++xi) {
        const Value factor = static_cast<Real>(equation.streaming(q, steps, xi)) * turn;
        if (columns > 1) {
          add_multiple(factor, source + xi * columns, columns, target + xi * columns);
        } else {
          target[xi] += times(factor, source[xi]);
        }
      }
    }
  }
}

template <class Real>
void ShellFactors<Real>::solve(Value* values, int columns, int first_block) const {
  const FoldedLine& line = equation.line;
  const auto at = [&](int block) {
    return values + std::size_t{1} * line.block_start(block) * line.n_xi * columns;
  };
  std::vector<Value> work(std::size_t{1} * rows_of(0) * columns);
  for (int block = first_block; block < line.n_blocks(); ++block) {
    const int rows = rows_of(block);
    std::copy_n(at(block), rows * columns, work.data());
    if (block > first_block)
      add_coupling(block, block - 1, -1, at(block - 1), columns, work.data());
    multiply<Real>(rows, columns, rows, 1, inverses_[block].data(), work.data(), 0, at(block));
  }
  for (int block = line.n_blocks() - 2; block >= 0; --block) {
    const int rows = rows_of(block);
    std::ranges::fill(work, 0);
    add_coupling(block, block + 1, -1, at(block + 1), columns, work.data());
    multiply<Real>(rows, columns, rows, 1, inverses_[block].data(), work.data(), 1, at(block));
  }
}

// The filter is symmetric, and the phase on the way back is the conjugate.
template <class Real>
void ShellFactors<Real>::add_source(int moment, int place, Value* column, int columns) const {
  const FoldedLine& line = equation.line;
  const std::size_t n_xi = line.n_xi;
  const Amplitude* local = &equation.local_sources[moment][place * n_xi];
  const double* filtered = &equation.filtered_sources[moment][place * n_xi];
  for (std::size_t xi = 0; xi < n_xi; ++xi) {
    column[(place * n_xi + xi) * columns] += Value(local[xi]);
  }
  for (int steps = -line.reach; steps <= line.reach; ++steps) {
    const auto& [q, phase] = line.neighbour(place, steps);
    const Value factor(equation.filtering(q, steps) * std::conj(phase));
    for (std::size_t xi = 0; xi < n_xi; ++xi) {
      column[(q * n_xi + xi) * columns] += static_cast<Real>(filtered[xi]) * factor;
    }
  }
}

template <class Real>
void ShellFactors<Real>::add_sources(const std::function<Value(int, int)>& moment_at,
                                     Value* values) const {
  const FoldedLine& line = equation.line;
  const int n_xi = line.n_xi;
  std::vector<Value> filtered(line.shell_size());
  for (int moment = 0; moment < equation.n_moments(); ++moment) {
    for (int q = 0; q < line.n_places(); ++q) {
      const Value amplitude = moment_at(moment, q);
      for (int i = q * n_xi; i < (q + 1) * n_xi; ++i) {
        values[i] += times(amplitude, Value(equation.local_sources[moment][i]));
        filtered[i] += static_cast<Real>(equation.filtered_sources[moment][i]) * amplitude;
      }
    }
  }
  for (int q = 0; q < line.n_places(); ++q) {
    for (int steps = -line.reach; steps <= line.reach; ++steps) {
      const auto& [place, phase] = line.neighbour(q, steps);
      add_multiple(Value(equation.filtering(q, steps) * phase), &filtered[place * n_xi], n_xi,
                   values + q * n_xi);
    }
  }
}

template <class Real>
void ShellFactors<Real>::add_moment(int moment, int place, const Value* values, int columns,
                                    Value* sums) const {
  const std::size_t first = std::size_t{1} * place * equation.line.n_xi;
  for (std::size_t i = first; i < first + equation.line.n_xi; ++i) {
    const auto weight = static_cast<Real>(equation.weights[moment][i]);
    if (columns > 1) {
      add_multiple<Real>(weight, values + i * columns, columns, sums);
    } else {
      *sums += weight * values[i];
    }
  }
}

template class ShellFactors<float>;
template class ShellFactors<double>;

}  // namespace larmor
