#pragma once

#include <array>

#include "solvers/eigen/folded_line.hpp"

namespace larmor {

// φ, A∥ and B∥ at one place.
using LocalFields = std::array<Amplitude, 3>;

// The fields of a Distribution, and the free energy's inner product. P·H = (z/T)·χ is the part of H
// that is not in h.
class LineFields {
 public:
  LineFields(const Model& host_model, const FoldedLine& folded);

  // For each field, a real array that is laid out as a Distribution.
  using Shapes = std::vector<std::vector<double>>;

  // Σ weights[f]·values, [place].
  std::vector<LocalFields> sums_of(const Shapes& weights, const Distribution& values) const;

  // values += factor·(z/T)·χ
  void add_potential(double factor, const std::vector<LocalFields>& fields,
                     Distribution& values) const;

  // Solves x = values + (z/T)·χ in place, where the fields of χ are sums_of(weights, x). That is a
  // small matrix at each place.
  class Feedback {
   public:
    Feedback(const LineFields& fields, Shapes weights);

    // Returns those fields.
    std::vector<LocalFields> solve(Distribution& values) const;

   private:
    const LineFields& fields_;
    Shapes weights_;
    std::vector<Matrix> inverses_;  // [place]
  };

  // H = (I − P)⁻¹·h
  Distribution nonadiabatic(Distribution h) const;

  // The d for which Σ conj(g)·d = Σ n·T·⟨∫ conj(g)·H⟩. For g = h that is twice the free energy,
  // which only the drive can raise. In this product the equation is nearly antisymmetric, however
  // far h's own size is from it.
  Distribution dual(const Distribution& h) const;
  double norm(const Distribution& h) const { return std::sqrt(real_product(h, dual(h))); }

  // Re Σ conj(a)·b
  static double real_product(const Distribution& a, const Distribution& b);

  const Model& model;
  const FoldedLine& line;
  const Shapes factors;     // j_f
  const Shapes potentials;  // (z/T)·j_f
  const Shapes moments;     // field f = Σ moments[f]·H

 private:
  std::vector<double> energy_weights_;
  Feedback plain_;
};

}  // namespace larmor
