#pragma once

#include <optional>

#include "solvers/eigen/line_fields.hpp"
#include "solvers/eigen/velocity_split.hpp"

namespace larmor {

// (σ − S)·(σ − S − E)⁻¹ at each place, where S is pitch-angle scattering and E moves particles
// between energies. It turns an inverse that leaves E out into one that is right both where
// streaming is slow and where E is.
class EnergyCorrection {
 public:
  EnergyCorrection(const LineFields& fields, const VelocitySplit& split, double shift);

  void apply(Distribution& h) const;

 private:
  // Matrices [θ][species] times a Distribution, or times one of its real shapes.
  template <class Value>
  std::vector<Value> product(const std::vector<Matrix>& matrices,
                             const std::vector<Value>& values) const;

  const LineFields& fields_;
  std::vector<Matrix> changes_;  // E·R, with R = (σ − S − E)⁻¹ for H alone
  std::optional<LineFields::Feedback> feedback_;  // none if E is zero
};

}  // namespace larmor
