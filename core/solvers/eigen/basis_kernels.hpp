#pragma once

#include "runtime/device/crew.hpp"

namespace larmor {

// Vectors `first` to `end` of a basis, which is stored in pages. An item is one stretch of them
// all.
struct BasisView {
  static constexpr int most_pages = 16;
  static constexpr int stretch = 2048;

  int size;
  int capacity;
  int per_page;
  int first;
  int end;
  StatePointer pages[most_pages];
  StatePointer rounded;  // scratch for one vector
  StatePointer shares;   // scratch, [item][capacity]

  LARMOR_INLINE int items() const { return (size + stretch - 1) / stretch; }
  LARMOR_INLINE int length(int item) const { return smaller(stretch, size - item * stretch); }
  LARMOR_INLINE StatePointer vector(int index) const {
    return pages[index / per_page] + Offset{index % per_page} * size;
  }
  LARMOR_INLINE int page_end(int index) const {
    return smaller(end, (index / per_page + 1) * per_page);
  }
};

// stored = factor·values, or the other way.
struct ConvertBasisVector {
  int size;
  bool is_storing;
  double factor;
  Complex* values;
  StatePointer stored;

  Extent extent() const { return {size, 1, 1}; }
  Precision precision() const { return stored.precision(); }

  template <class Lanes>
  LARMOR_INLINE void operator()(Lanes /*lanes*/, int i, int /*y*/, int /*z*/) const {
    if (is_storing) {
      Lanes::store(stored + i, factor * Lanes::load(values + i));
    } else {
      Lanes::store(values + i, factor * Lanes::load(stored + i));
    }
  }
};

// shares[item][i] = Σ vector i·conj(x), over the item's stretch.
struct ProjectOnBasis {
  BasisView basis;
  const Complex* x;

  int items() const { return basis.items(); }
  Precision precision() const { return basis.rounded.precision(); }

  template <class Crew>
  LARMOR_CREW void operator()(Crew crew, int item) const {
    using Real = typename Crew::Real;
    const int start = item * BasisView::stretch;
    auto* own = basis.rounded.as<Real>() + start;
    auto* shares = basis.shares.as<Real>() + item * basis.capacity;
    crew.each(basis.length(item), [&](int i) { own[i] = complex_cast<Real>(conj(x[start + i])); });
    for (int i = basis.first; i < basis.end; i = basis.page_end(i)) {
      crew.apply({basis.page_end(i) - i,
                  basis.length(item),
                  false,
                  1,
                  {basis.vector(i).as<Real>() + start, basis.size},
                  own,
                  0,
                  shares + i});
    }
  }
};

// products[i] = Σ conj(vector i)·x, from those shares.
struct TotalShares {
  int items;
  int capacity;
  int count;
  StatePointer shares;
  Complex* products;

  Extent extent() const { return {count, 1, 1}; }
  Precision precision() const { return shares.precision(); }

  template <class Lanes>
  LARMOR_INLINE void operator()(Lanes /*lanes*/, int i, int /*y*/, int /*z*/) const {
    typename Lanes::Value sum{};
    for (int item = 0; item < items; ++item) sum += Lanes::load(shares + (item * capacity + i));
    Lanes::store(products + i, conj(sum));
  }
};

// out = base + factor·Σ weights[i]·vector i. The base may be null, or `out`.
struct AddFromBasis {
  BasisView basis;
  const Complex* weights;
  int factor;
  const Complex* base;
  Complex* out;

  int items() const { return basis.items(); }
  Precision precision() const { return basis.rounded.precision(); }

  template <class Crew>
  LARMOR_CREW void operator()(Crew crew, int item) const {
    using Real = typename Crew::Real;
    const int start = item * BasisView::stretch;
    auto* sum = basis.rounded.as<Real>() + start;
    auto* own = basis.shares.as<Real>() + item * basis.capacity;
    crew.each(basis.end - basis.first,
              [&](int i) { own[basis.first + i] = complex_cast<Real>(weights[basis.first + i]); });
    for (int i = basis.first; i < basis.end; i = basis.page_end(i)) {
      crew.apply({basis.page_end(i) - i,
                  basis.length(item),
                  true,
                  factor,
                  {basis.vector(i).as<Real>() + start, basis.size},
                  own + i,
                  i > basis.first,
                  sum});
    }
    crew.each(basis.length(item), [&](int i) {
      const Complex added = complex_cast<double>(sum[i]);
      out[start + i] = base == nullptr ? added : base[start + i] + added;
    });
  }
};

}  // namespace larmor
