#include "solvers/eigen/shifted_inverse.hpp"

#include <omp.h>

#include <optional>

#include "runtime/support/complex_algebra.hpp"
#include "runtime/support/math.hpp"
#include "runtime/support/parallel.hpp"
#include "solvers/eigen/energy_correction.hpp"
#include "solvers/eigen/shell_factors.hpp"

namespace larmor {
namespace {

// With A·H − B·m = h and m = V·H:   (I − V·A⁻¹·B)·m = V·A⁻¹·h,   H = A⁻¹·(h + B·m).
template <class Real>
class FactoredInverse final : public ShiftedInverse {
 public:
  FactoredInverse(const LineFields& fields, const VelocitySplit& split, double shift,
                  const std::function<void()>& poll)
      : fields_(fields),
        line_(fields.line),
        n_field_(fields.model.n_field()),
        n_moments_(n_field_),
        energy_correction_(fields, split, shift),
        shells_(line_.n_shells) {
    for (int s = 0; s < fields.model.plasma.n_species(); ++s) {
      first_own_moment_.push_back(n_moments_);
      n_moments_ += split.own_momentum(s) ? 2 : 1;
    }
    const auto poll_here = [&] {
      if (omp_get_thread_num() == 0) poll();
    };
    parallel_for(line_.n_shells, [&](int shell) {
      poll_here();
      shells_[shell].emplace(ShellEquation(fields, split, shell, shift), split);
    });
    std::vector<Value> complement(square(std::size_t{1} * order()));
    parallel_for(divide_up(line_.n_blocks(), blocks_at_once), [&](int part) {
      poll_here();
      add_responses(part * blocks_at_once, complement);
    });
    for (std::size_t i = 0; i < complement.size(); i += order() + 1) complement[i] += 1;
    complement_ = {order(), std::move(complement)};
  }

  Distribution apply(Distribution h) const override {
    energy_correction_.apply(h);
    std::vector<Value> values(h.begin(), h.end());
    std::vector<Value> moments = moments_without_fields(values);
    complement_.solve(moments.data());

    parallel_for(line_.n_shells, [&](int index) {
      const ShellFactors<Real>& shell = *shells_[index];
      Value* own = &values[line_.index(index, 0)];
      shell.add_sources([&](int k, int q) { return moments[row(shell, k, q)]; }, own);
      shell.solve(own, 1);
    });
    std::ranges::copy(values, h.begin());
    fields_.add_potential(-1, fields_.sums_of(fields_.moments, h), h);
    return h;
  }

 private:
  using Value = std::complex<Real>;

  // Enough columns for a fast matrix product, and few enough to stay in cache.
  static constexpr int blocks_at_once = 2;

  int order() const { return n_moments_ * line_.n_places(); }

  // Of a shell's moment, among those of all.
  int row(const ShellFactors<Real>& shell, int moment, int place) const {
    const int skipped =
        moment < n_field_ ? 0 : first_own_moment_[shell.equation.species] - n_field_;
    return place * n_moments_ + moment + skipped;
  }

  // complement −= V·A⁻¹·B, in the columns of some blocks' places.
  void add_responses(int first_block, std::vector<Value>& complement) const {
    const int first = line_.block_start(first_block);
    std::vector<Value> values;
    for (const auto& shell : shells_) {
      const int kinds = shell->equation.n_moments();
      const int columns = kinds * (line_.block_start(first_block + blocks_at_once) - first);
      std::vector<Value> sums(columns);
      values.assign(std::size_t{1} * line_.shell_size() * columns, 0);
      for (int c = 0; c < columns; ++c) {
        shell->add_source(c % kinds, first + c / kinds, &values[c], columns);
      }
      shell->solve(values.data(), columns, std::max(first_block - 1, 0));
      for (int q = 0; q < line_.n_places(); ++q) {
        for (int k = 0; k < kinds; ++k) {
          std::ranges::fill(sums, 0);
          shell->add_moment(k, q, values.data(), columns, sums.data());
          Value* entries = &complement[std::size_t{1} * row(*shell, k, q) * order()];
          for (int c = 0; c < columns; ++c) {
            entries[row(*shell, c % kinds, first + c / kinds)] -= sums[c];
          }
        }
      }
    }
  }

  // V·A⁻¹·h, summed in an order that does not depend on the threads.
  std::vector<Value> moments_without_fields(std::vector<Value> values) const {
    parallel_for(line_.n_shells,
                 [&](int shell) { shells_[shell]->solve(&values[line_.index(shell, 0)], 1); });
    std::vector<Value> moments(order());
    for (const auto& shell : shells_) {
      const Value* own = &values[line_.index(shell->equation.shell, 0)];
      for (int q = 0; q < line_.n_places(); ++q) {
        for (int k = 0; k < shell->equation.n_moments(); ++k)
          shell->add_moment(k, q, own, 1, &moments[row(*shell, k, q)]);
      }
    }
    return moments;
  }

  const LineFields& fields_;
  const FoldedLine& line_;
  int n_field_;
  int n_moments_;  // at a place: the fields, and then each species' own
  std::vector<int> first_own_moment_;
  EnergyCorrection energy_correction_;
  std::vector<std::optional<ShellFactors<Real>>> shells_;
  LuFactors<Real> complement_;
};

}  // namespace

std::unique_ptr<ShiftedInverse> make_shifted_inverse(const LineFields& fields, double shift,
                                                     Precision precision,
                                                     const std::function<void()>& poll) {
  const VelocitySplit split(fields.model, 0.003 * shift);
  if (precision == Precision::float32) {
    return std::make_unique<FactoredInverse<float>>(fields, split, shift, poll);
  }
  return std::make_unique<FactoredInverse<double>>(fields, split, shift, poll);
}

}  // namespace larmor
