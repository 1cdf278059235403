#pragma once

#include "equation/collisions/restoring_term.hpp"
#include "equation/state/perturbation.hpp"

namespace larmor {

// The restoring terms, each of which is response(v)·F(v)·n_source·Σ moment(v′)·F(v′)·H(v′).
struct RestoringTables {
  struct Term {
    RestoringTerm::Kind kind;
    int target;
    int source;
    int background;  // whose density it has: the source, unless the operator is transposed
  };

  int count;
  bool finite_gyroradius;
  const Term* terms;
  const double* responses;  // [term][pair of one species], for ξ > 0
  const double* moments;    // likewise

  // factor·F of one pair, which is odd in ξ for parallel momentum. The k⊥ρ/B in the F of
  // perpendicular momentum is left to the caller.
  template <class Lanes>
  LARMOR_INLINE auto shape(Contiguous<Lanes> read, const PhaseSpaceView& space,
                           const double* factors, int term, int pair) const {
    const RestoringTerm::Kind kind = terms[term].kind;
    const int in_species = (space.first_pair + pair) % space.pairs_per_species;
    typename Lanes::Real value = {};
    value += factors[term * space.pairs_per_species + in_species];
    if (finite_gyroradius) {
      const bool is_perpendicular = kind == RestoringTerm::perpendicular_momentum;
      value *= read(space.slice(is_perpendicular ? space.bessel_disc : space.bessel_zero, pair));
    }
    return Both<typename Lanes::Real>{value,
                                      kind == RestoringTerm::parallel_momentum ? -value : value};
  }
};

// sums[term] = n_source·Σ moment·F·H, over the source's velocities that are held here.
struct SumRestoringMoments {
  PhaseSpaceView space;
  Perturbation state;
  RestoringTables restoring;
  const double* density;  // [θ][species]
  Complex* sums;          // [term][point]

  Extent extent() const { return {space.n_radial, space.n_rows(), restoring.count}; }
  Precision precision() const { return state.h.precision(); }

  template <class Lanes>
  LARMOR_INLINE void operator()(Lanes lanes, int p, int row, int term) const {
    const Contiguous<Lanes> read{row * space.n_radial + p};
    const int source = restoring.terms[term].source;
    typename Lanes::Value sum = {};
    for (int pair = space.species_start(source); pair < space.species_start(source + 1); ++pair) {
      const auto big_h = state.nonadiabatic(lanes, space, pair, row, p);
      const auto shape = restoring.shape(read, space, restoring.moments, term, pair);
      sum += shape.plus * big_h.plus + shape.minus * big_h.minus;
    }
    const int background = restoring.terms[term].background;
    Lanes::store(space.slice(sums, term) + read.index,
                 density[row / space.n_toroidal * space.n_species + background] * sum);
  }
};

// out += Σ response·F·sums[term] − (k⊥ρ/B)²·gyro_diffusion·H, over the terms that a species gets.
struct AddRestoringTerms {
  PhaseSpaceView space;
  Perturbation state;
  Batch batch;
  RestoringTables restoring;
  const double* scaled_wavenumber;
  const double* gyro_diffusion;  // [pair]
  const Complex* sums;           // over all ranks
  StatePointer out;              // [velocity in the batch][point]

  Extent extent() const { return {space.n_radial, space.n_rows(), batch.count}; }
  Precision precision() const { return out.precision(); }

  template <class Lanes>
  LARMOR_INLINE void operator()(Lanes lanes, int p, int row, int pair_in_batch) const {
    const Contiguous<Lanes> read{row * space.n_radial + p};
    const int pair = batch.first + pair_in_batch;
    const auto wavenumber_squared = read(scaled_wavenumber) * read(scaled_wavenumber);
    const auto big_h = state.nonadiabatic(lanes, space, pair, row, p);
    auto sum = space.distribution(read, out, pair_in_batch);
    sum.plus -= (gyro_diffusion[pair] * wavenumber_squared) * big_h.plus;
    sum.minus -= (gyro_diffusion[pair] * wavenumber_squared) * big_h.minus;
    for (int term = 0; term < restoring.count; ++term) {
      if (restoring.terms[term].target != space.pairs[pair].species) continue;
      auto moment = read(space.slice(sums, term));
      if (restoring.terms[term].kind == RestoringTerm::perpendicular_momentum) {
        moment = wavenumber_squared * moment;
      }
      const auto shape = restoring.shape(read, space, restoring.responses, term, pair);
      sum.plus += shape.plus * moment;
      sum.minus += shape.minus * moment;
    }
    space.store(lanes, out, pair_in_batch, read.index, sum);
  }
};

// sums[v] = Σ C(v, v′)·H(v′) for every velocity v, over the v′ that are held here.
struct SumDenseCollisions {
  PhaseSpaceView space;
  Perturbation state;
  const double* matrices;  // [row][v][v′][p]
  Complex* sums;           // [v][point]

  LARMOR_INLINE int n_velocities() const { return 2 * space.n_species * space.pairs_per_species; }
  Extent extent() const { return {space.n_radial, n_velocities(), space.n_rows()}; }
  Precision precision() const { return state.h.precision(); }

  template <class Lanes>
  LARMOR_INLINE void operator()(Lanes lanes, int p, int velocity, int row) const {
    const Offset first = (static_cast<Offset>(row) * n_velocities() + velocity) * 2 * space.n_pairs;
    typename Lanes::Value sum = {};
    for (int pair = 0; pair < space.n_pairs; ++pair) {
      const double* entries = matrices + (first + 2 * pair) * space.n_radial + p;
      const auto big_h = state.nonadiabatic(lanes, space, pair, row, p);
      sum += Lanes::load(entries) * big_h.plus;
      sum += Lanes::load(entries + space.n_radial) * big_h.minus;
    }
    Lanes::store(space.slice(sums, velocity) + row * space.n_radial + p, sum);
  }
};

// out += sums, which are double in either precision.
struct AddDenseCollisions {
  int n_points;
  int n_velocities;
  const Complex* sums;
  StatePointer out;

  Extent extent() const { return {n_points, 1, n_velocities}; }
  Precision precision() const { return out.precision(); }

  template <class Lanes>
  LARMOR_INLINE void operator()(Lanes /*lanes*/, int point, int /*y*/, int velocity) const {
    const Offset index = static_cast<Offset>(velocity) * n_points + point;
    Lanes::store(out + index, Lanes::load(out + index) + Lanes::load(sums + index));
  }
};

}  // namespace larmor
