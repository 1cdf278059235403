#pragma once

#include "solvers/eigen/line_fields.hpp"

namespace larmor {

// Distributions that are stored one after another, in floats or doubles.
template <class Real>
class Basis {
 public:
  // Memory is taken as vectors are added.
  Basis(const LineFields& fields, int capacity);

  int count() const { return static_cast<int>(values_.size() / size_); }
  void clear() { values_.clear(); }
  void add(const Distribution& h) { values_.insert(values_.end(), h.begin(), h.end()); }
  Distribution at(int index) const;

  // Σ weights[i]·vector i
  Distribution combine(const std::vector<Amplitude>& weights) const;

  // Σ conj(vector i)·x, for each i.
  std::vector<Amplitude> products(const Distribution& x, int first = 0) const;

  // For a basis that is orthonormal in the free energy: makes h so too, and adds it. Returns h's
  // coordinates, of which the last is along the new vector. That is zero if h held nothing new, and
  // nothing is added then.
  std::vector<Amplitude> add_orthonormal(Distribution h);

 private:
  const LineFields& fields_;
  int size_;
  std::vector<std::complex<Real>> values_;
};

// to += factor·from
void add_scaled(Amplitude factor, const Distribution& from, Distribution& to);

}  // namespace larmor
