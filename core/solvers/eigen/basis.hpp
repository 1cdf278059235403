#pragma once

#include "solvers/eigen/basis_kernels.hpp"
#include "solvers/eigen/line/line_fields.hpp"

namespace larmor {

// Distributions that are kept on the device, in floats or doubles.
class Basis {
 public:
  // Memory is taken as vectors are added.
  Basis(const LineFields& fields, Precision precision, int capacity);

  int count() const { return view_.end; }
  void clear() { view_.end = 0; }
  void add(const Distribution& h, double factor = 1);
  Distribution at(int index) const;

  // Σ weights[i]·vector i
  Distribution combine(const std::vector<Amplitude>& weights) const;

  // Σ conj(vector i)·x, for each i.
  std::vector<Amplitude> products(const Distribution& x) const;

  // For a basis that is orthonormal in the free energy: makes h so too, and adds it. Returns h's
  // coordinates, of which the last is along the new vector. That is zero if h held nothing new, and
  // nothing is added then.
  std::vector<Amplitude> add_orthonormal(Distribution h);

 private:
  void project(const BasisView& part, const Distribution& x, Complex* products) const;
  std::vector<double> remove_shares(const std::vector<int>& firsts, Distribution& h,
                                    std::vector<Amplitude>& coordinates);

  const LineFields& fields_;
  Device& device_;
  Precision precision_;
  std::vector<StateBuffer> pages_;
  StateBuffer scratch_;
  Buffer<Amplitude> numbers_;  // on their way to or from the host
  BasisView view_{};
};

}  // namespace larmor
