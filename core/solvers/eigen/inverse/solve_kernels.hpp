#pragma once

#include "solvers/eigen/inverse/shell_view.hpp"

namespace larmor {

// out = h + matrix·source, over the velocities of each species at each θ.
struct CorrectEnergies {
  int n_theta;
  int n_radial;
  int n_species;
  int size;               // of a matrix
  bool varies_in_theta;   // or else those of the first θ serve all
  StatePointer matrices;  // [θ][species]
  const Complex* h;
  const Complex* source;
  Complex* out;       // may be the source
  StatePointer work;  // two distributions

  int items() const { return n_theta * n_species; }
  Precision precision() const { return work.precision(); }

  template <class Crew>
  LARMOR_CREW void operator()(Crew crew, int item) const {
    using Real = typename Crew::Real;
    const int n_points = n_theta * n_radial;
    const int first = item % n_species * size * n_points + item / n_species * n_radial;
    const Panel<typename Crew::Value> from{work.as<Real>() + Offset{2} * item * size * n_radial,
                                           n_radial};
    const Panel<typename Crew::Value> change{&from(size, 0), n_radial};
    auto* matrix =
        matrices.as<Real>() + Offset{varies_in_theta ? item : item % n_species} * size * size;
    crew.each(size, n_radial, [&](int v, int p) {
      from(v, p) = complex_cast<Real>(source[first + v * n_points + p]);
    });
    crew.multiply({size, n_radial, size, 1, {matrix, size}, from, 0, change});
    crew.each(size, n_radial, [&](int v, int p) {
      const int index = first + v * n_points + p;
      out[index] = h[index] + complex_cast<double>(change(v, p));
    });
  }
};

// What the kernels below share. They apply (A − B·V)⁻¹, or its adjoint, or, with no factors, the
// adjoint of A − B·V itself. The adjoint of M is w⁻¹·M†·w, for the free energy's weights w. It is
// done as a transpose, between two conjugations.
struct ShellPass {
  ShellFactors factors;
  const double* adjoint_weights;  // null, unless this is the adjoint
  const Complex* in;
  StatePointer work;           // [shell][three columns]
  StatePointer shell_moments;  // [shell][place][most_kinds]
  StatePointer moments;        // [place][n_moments]

  LARMOR_INLINE bool is_adjoint() const { return adjoint_weights != nullptr; }

  template <class Real>
  LARMOR_INLINE ComplexOf<Real>* column(int shell, int index) const {
    return work.as<Real>() + Offset{3 * shell + index} * factors.equation.shell_size();
  }

  template <class Crew>
  LARMOR_CREW void solve(Crew crew, int shell, typename Crew::Value* values) const {
    factors.solve(crew, {shell, 0, 0, factors.equation.n_blocks(), 1, is_adjoint()}, values,
                  column<typename Crew::Real>(shell, 2));
  }
};

// A shell's share of V·A⁻¹·in, or in the adjoint of Bᵀ·A⁻ᵀ·in. Its `in` stays in its first column.
struct TakeShellMoments {
  ShellPass pass;

  int items() const { return pass.factors.equation.n_shells(); }
  Precision precision() const { return pass.work.precision(); }

  template <class Crew>
  LARMOR_CREW void operator()(Crew crew, int shell) const {
    using Real = typename Crew::Real;
    const ShellView& e = pass.factors.equation;
    auto* given = pass.column<Real>(shell, 0);
    auto* values = pass.column<Real>(shell, 1);
    auto* filtered = pass.column<Real>(shell, 2);
    crew.each(e.n_places, e.n_xi, [&](int place, int xi) {
      const int index = e.in_state(shell, place, xi);
      const Complex value = pass.in[index];
      values[place * e.n_xi + xi] = given[place * e.n_xi + xi] =
          complex_cast<Real>(pass.is_adjoint() ? pass.adjoint_weights[index] * conj(value) : value);
    });
    if (!pass.factors.inverses.is_null()) pass.solve(crew, shell, values);
    if (pass.is_adjoint()) e.apply_filter(crew, shell, true, nullptr, values, filtered);

    auto* sums = pass.shell_moments.as<Real>() + shell * e.n_places * e.most_kinds;
    crew.each(e.n_places, e.n_kinds(shell), [&](int place, int kind) {
      const ShellView::Coupling* own = e.couplings_at(shell, place, kind);
      typename Crew::Value sum{};
      for (int xi = 0, i = place * e.n_xi; xi < e.n_xi; ++xi, ++i) {
        sum += pass.is_adjoint() ? own[xi].local * values[i] + own[xi].filtered * filtered[i]
                                 : own[xi].weight * values[i];
      }
      sums[place * e.most_kinds + kind] = sum;
    });
  }
};

// The moments at each place, summed over shells in a fixed order.
struct TotalMoments {
  ShellPass pass;

  Extent extent() const {
    const ShellView& e = pass.factors.equation;
    return {1, e.most_kinds * e.n_species, e.n_places};
  }
  Precision precision() const { return pass.work.precision(); }

  template <class Stored>
  LARMOR_INLINE void operator()(OneLaneOf<Stored> lanes, int /*x*/, int y, int place) const {
    const ShellView& e = pass.factors.equation;
    const int species = y / e.most_kinds;
    const int kind = y % e.most_kinds;
    const bool is_field = kind < e.n_field;
    if (kind >= e.kinds[species].count || (is_field && species > 0)) return;
    Complex sum{};
    const int end = is_field ? e.n_shells() : (species + 1) * e.n_energy;
    for (int shell = species * e.n_energy; shell < end; ++shell) {
      sum += lanes.load(pass.shell_moments + ((shell * e.n_places + place) * e.most_kinds + kind));
    }
    lanes.store(pass.moments + e.moment_row(species, place, kind), sum);
  }
};

// out = A⁻¹·(in + B·moments), or in the adjoint A⁻ᵀ·(in + Vᵀ·moments). With no factors, it is
// base + Vᵀ·moments − Aᵀ·in, where A has only its diagonal and streaming.
struct FinishShells {
  ShellPass pass;
  const Complex* base;  // may be null. It is added before the division by w
  Complex* out;

  int items() const { return pass.factors.equation.n_shells(); }
  Precision precision() const { return pass.work.precision(); }

  template <class Crew>
  LARMOR_CREW void operator()(Crew crew, int shell) const {
    using Real = typename Crew::Real;
    const ShellView& e = pass.factors.equation;
    const bool is_solving = !pass.factors.inverses.is_null();
    const auto* given = pass.column<Real>(shell, 0);
    auto* values = pass.column<Real>(shell, 1);
    auto* unfiltered = pass.column<Real>(shell, 2);
    const int species = shell / e.n_energy;
    crew.each(e.n_places, e.n_xi, [&](int place, int xi) {
      const int i = place * e.n_xi + xi;
      typename Crew::Value local = given[i];
      if (!is_solving) local = (-1.0 * e.diagonal[shell * e.shell_size() + i]) * local;
      typename Crew::Value filtered{};
      for (int kind = 0; kind < e.kinds[species].count; ++kind) {
        const ShellView::Coupling& own = e.couplings_at(shell, place, kind)[xi];
        const auto moment = pass.moments.as<Real>()[e.moment_row(species, place, kind)];
        local += pass.is_adjoint() ? own.weight * moment : own.local * moment;
        filtered += own.filtered * moment;
      }
      values[i] = local;
      unfiltered[i] = filtered;
    });
    if (!pass.is_adjoint()) e.apply_filter(crew, shell, false, values, unfiltered, values);
    if (is_solving) {
      pass.solve(crew, shell, values);
    } else {
      e.stream(crew, {shell, 0, e.n_places, 0, e.n_places, true}, -1, 1, values, given, values);
    }
    crew.each(e.n_places, e.n_xi, [&](int place, int xi) {
      const int index = e.in_state(shell, place, xi);
      Complex value = complex_cast<double>(values[place * e.n_xi + xi]);
      if (pass.is_adjoint()) value = conj(value);
      if (base != nullptr) value += base[index];
      out[index] = pass.is_adjoint() ? (1 / pass.adjoint_weights[index]) * value : value;
    });
  }
};

}  // namespace larmor
