#pragma once

#include <cstring>
#include <type_traits>

#include "backend/cuda/tile_shape.hpp"
#include "equation/collisions/fused_solver.hpp"

namespace larmor {

// One block's share of FusedSolver. A Shape is a TileShape, and a Block is like TileBlock.
//
// The products take about 60% of the time. Prefetching the coming tile into the L2 cache, or what
// follows the products, makes it slower.
template <class Stored, class Shape, class Block>
class CollisionTile {
 public:
  LARMOR_INLINE CollisionTile(const Block& block, const SpeciesSolve& solve, Extent tile)
      : block_(block),
        solve_(solve),
        space_(solve.explicit_part.space),
        first_(tile.x * Shape::points),
        theta_(tile.y),
        species_(tile.z),
        shape_(Shape::of(space_)) {
    space_.pairs = own_pairs_table() - species_ * shape_.n_pairs;
  }

  LARMOR_INLINE void project(const ProjectSolution& task) const {
    solve<false>(task.tiles);
    LARMOR_ROLLED
    for (int column = lane(); column < Shape::points; column += Shape::warp_size) {
      LARMOR_ROLLED
      for (int tile = 0; tile == 0 || tile < task.tiles.count; ++tile) {
        // The sums borrow the warp's first rows.
        Complex sums[slots + 3];
        sum_own_pairs(task, tile, column, sums);
        swap_with_own_rows(column, sums);
        block_.sync();
        sum_warps(task, tile, column);
        if (tile + 1 >= task.tiles.count) break;
        block_.sync();
        swap_with_own_rows(column, sums);
      }
    }
  }

  LARMOR_INLINE void finish() const {
    solve<true>(solve_.responses);
    FieldValues<Complex> fields[own_points];
    LARMOR_UNROLL
    for (int j = 0; j < own_points; ++j) fields[j] = fields_at<true>(own_column(j));
    // A round's loads come before its stores, so that they are in flight together.
    constexpr int together = own_pairs / own_points;
    LARMOR_ROLLED
    for (int first = 0; first < own_pairs; first += together) {
      Both<Complex> h[own_pairs];
      LARMOR_UNROLL
      for (int k = 0; k < own_pairs; ++k) {
        h[k] = finished(first + k / own_points, own_column(k % own_points), fields[k % own_points]);
      }
      LARMOR_UNROLL
      for (int k = 0; k < own_pairs; ++k) {
        const int i = first + k / own_points;
        const int column = own_column(k % own_points);
        if (!has_pair(i) || !exists(column)) continue;
        space_.store(Lane{}, solve_.explicit_part.out, pair(i), point(column), h[k]);
      }
    }
  }

 private:
  using Lane = OneLaneOf<Stored>;
  using Read = Contiguous<Lane>;
  static constexpr int own_pairs = Shape::pairs_per_warp;
  static constexpr int own_points = Shape::points / Shape::warp_size;
  static constexpr int slots = TermTiles::slots;

  LARMOR_INLINE int lane() const { return block_.thread % Shape::warp_size; }
  LARMOR_INLINE int own_column(int j) const { return j * Shape::warp_size + lane(); }
  LARMOR_INLINE int first_pair() const { return block_.thread / Shape::warp_size * own_pairs; }
  LARMOR_INLINE Complex& at(int velocity, int column) const {
    return block_.shared[velocity * Shape::pitch + column];
  }

  LARMOR_INLINE double* table(int place) const {
    return reinterpret_cast<double*>(block_.shared) + place;
  }
  LARMOR_INLINE VelocityPair* own_pairs_table() const {
    return reinterpret_cast<VelocityPair*>(table(shape_.pairs_place()));
  }
  LARMOR_INLINE const double* factors(int tile, int of_pair) const {
    return table(shape_.factors_place()) + ((tile - species_) * shape_.n_pairs + of_pair) * slots;
  }

  LARMOR_INLINE void copy_tables(const TermTiles& tiles) const {
    const int first = species_ * shape_.n_pairs;
    const int threads = shape_.threads();
    for (int column = block_.thread; column < Shape::points; column += threads) {
      const double wavenumber = solve_.factors.scaled_wavenumber[point(column)];
      table(shape_.shifts_place())[column] = wavenumber * wavenumber;
    }
    if (block_.thread >= shape_.n_pairs) return;
    own_pairs_table()[block_.thread] = solve_.explicit_part.space.pairs[first + block_.thread];
    LARMOR_ROLLED
    for (int tile = 0; tile < shape_.term_tiles; ++tile) {
      double* to = table(shape_.factors_place()) + (tile * shape_.n_pairs + block_.thread) * slots;
      LARMOR_UNROLL
      for (int slot = 0; slot < slots; ++slot) {
        to[slot] =
            tile < tiles.count ? tiles.factors_of(space_, tile, first + block_.thread)[slot] : 0;
      }
    }
  }

  // Pairs and points beyond the end are read from the last, so that no branch separates the loads.
  LARMOR_INLINE bool has_pair(int i) const { return first_pair() + i < space_.pairs_per_species; }
  LARMOR_INLINE int pair(int i) const {
    return species_ * space_.pairs_per_species +
           (has_pair(i) ? first_pair() + i : space_.pairs_per_species - 1);
  }
  LARMOR_INLINE bool exists(int column) const { return first_ + column < space_.row_start(1, 0); }
  LARMOR_INLINE int point(int column) const {
    return space_.row_start(theta_, 0) +
           (exists(column) ? first_ + column : space_.row_start(1, 0) - 1);
  }

  LARMOR_INLINE Both<Complex> own(int i, int column) const {
    return {at(2 * (first_pair() + i), column), at(2 * (first_pair() + i) + 1, column)};
  }
  LARMOR_INLINE void keep(int pair_in_species, int column, const Both<Complex>& value) const {
    at(2 * pair_in_species, column) = value.plus;
    at(2 * pair_in_species + 1, column) = value.minus;
  }

  LARMOR_INLINE bool has_explicit_fields(int column) const {
    return first_ + column < solve_.explicit_part.n_modes * space_.n_radial;
  }

  // The fields that are held fixed, and those of y, which are the first amplitudes.
  template <bool HasAmplitudes>
  LARMOR_INLINE FieldValues<Complex> fields_at(int column) const {
    const Read read{point(column)};
    if (has_explicit_fields(column)) return space_.fields_at(read, solve_.explicit_part.fields);
    if (HasAmplitudes && solve_.implicit_fields) return space_.fields_at(read, solve_.amplitudes);
    return {};
  }

  // h + (z/T)·χ
  LARMOR_INLINE Both<Complex> with_fields(const Both<Complex>& h,
                                          const FieldValues<Complex>& fields,
                                          const GyroAverage<double>& average, int of_pair) const {
    const Both<Complex> chi = space_.potential(average, fields, of_pair, theta_).both();
    const double coupling = space_.pairs[of_pair].coupling;
    return {h.plus + coupling * chi.plus, h.minus + coupling * chi.minus};
  }

  LARMOR_INLINE Both<Complex> finished(int i, int column,
                                       const FieldValues<Complex>& fields) const {
    const Read read{point(column)};
    const Both<Complex> h = space_.distribution(read, solve_.explicit_part.h, pair(i));
    const Both<Complex> big_h = with_fields(h, fields, space_.gyro_average(read, pair(i)), pair(i));
    const Both<Complex> y = own(i, column);
    return {h.plus + 2.0 * (y.plus - big_h.plus), h.minus + 2.0 * (y.minus - big_h.minus)};
  }

  // These copies bypass the registers and the nearest cache, which could not hold so much in
  // flight.
  LARMOR_INLINE void request_state() const {
    LARMOR_ROLLED
    for (int velocity = 0; velocity < 2 * own_pairs; ++velocity) {
      const StatePointer h =
          space_.slice(solve_.explicit_part.h, 2 * pair(velocity / 2) + velocity % 2);
      LARMOR_UNROLL
      for (int j = 0; j < own_points; ++j) {
        Block::start_copy(&at(2 * first_pair() + velocity, own_column(j)),
                          h.as<Stored>() + point(own_column(j)));
      }
    }
  }

  // h as it has arrived.
  LARMOR_INLINE Both<Complex> arrived(int i, int column) const {
    const auto widened = [&](int velocity) {
      ComplexOf<Stored> value;
      memcpy(&value, &at(2 * (first_pair() + i) + velocity, column), sizeof value);
      return complex_cast<double>(value);
    };
    return {widened(0), widened(1)};
  }

  template <bool HasAmplitudes>
  LARMOR_INLINE void form_source(int column) const {
    if (!HasAmplitudes && !has_explicit_fields(column)) {
      if constexpr (!std::is_same_v<Stored, double>) {
        for (int i = 0; i < own_pairs; ++i) keep(first_pair() + i, column, arrived(i, column));
      }
      return;
    }
    const Read read{point(column)};
    GyroAverage<double> average[own_pairs];
    load_averages(read, average);
    const FieldValues<Complex> fields = fields_at<HasAmplitudes>(column);
    const TermTiles& responses = solve_.responses;
    const int tiles = HasAmplitudes ? responses.count : 0;
    LARMOR_ROLLED
    for (int tile = 0; tile == 0 || tile < tiles; ++tile) {
      Complex amplitudes[slots] = {};
      if (HasAmplitudes)
        responses.load(space_, read, solve_.amplitudes, tile, species_, amplitudes);
      LARMOR_UNROLL
      for (int i = 0; i < own_pairs; ++i) {
        Both<Complex> sum = tile == 0 ? with_fields(arrived(i, column), fields, average[i], pair(i))
                                      : own(i, column);
        if (HasAmplitudes) {
          const Both<Complex> change =
              responses.combine(factors(tile, pair(i)), amplitudes, [&] { return average[i]; })
                  .both();
          sum = {sum.plus - change.plus, sum.minus - change.minus};
        }
        keep(first_pair() + i, column, sum);
      }
    }
  }

  LARMOR_INLINE void load_averages(Read read, GyroAverage<double> (&average)[own_pairs]) const {
    LARMOR_UNROLL
    for (int i = 0; i < own_pairs; ++i) average[i] = both_bessel_factors(space_, read, pair(i));
  }

  // Leaves y in shared memory.
  template <bool HasAmplitudes>
  LARMOR_INLINE void solve(const TermTiles& tiles) const {
    request_state();
    copy_tables(tiles);
    Block::wait_for_copies();
    block_.sync();
    LARMOR_ROLLED
    for (int column = lane(); column < Shape::points; column += Shape::warp_size) {
      form_source<HasAmplitudes>(column);
    }
    const SpeciesFactors& parts = solve_.factors;
    const int size = 2 * space_.pairs_per_species;
    const Offset index = species_ * space_.n_theta + theta_;
    const int pair_in_species = block_.thread / 4;
    const int products = parts.reduced == nullptr ? 1 : 2;
    LARMOR_ROLLED
    for (int product = 0; product < products; ++product) {
      const double* matrices = product == 0 ? parts.into_basis : parts.out_of_basis;
      typename Shape::Product x = {};
      block_.sync();
      block_.template multiply<Shape>(matrices + index * size * size, size,
                                      table(shape_.inbox_place()), x);
      if (product + 1 < products && 2 * pair_in_species < size) {
        shift(parts.reduced + index * SolveShifted::entries(size, false), pair_in_species, x);
      }
      block_.sync();
      LARMOR_UNROLL
      for (int i = 0; i < Shape::entries; ++i) {
        keep(pair_in_species, Shape::column_of(block_.thread, i), x[i]);
      }
    }
    block_.sync();
  }

  // x = (I + (k⊥ρ/B)²·R)⁻¹·x, for two rows. No block of R straddles two such pairs.
  LARMOR_INLINE void shift(const double* reduced, int rows, typename Shape::Product& x) const {
    const double* block = reduced + 2 * rows * (SolveShifted::pitch(0, false) + 1);
    const double entries[4] = {block[0], block[1], block[2], block[3]};
    LARMOR_UNROLL
    for (int i = 0; i < Shape::entries; ++i) {
      const double shift = table(shape_.shifts_place())[Shape::column_of(block_.thread, i)];
      x[i] = SolveShifted::solve_two(shift, entries, x[i]);
    }
  }

  // Those of a tile of terms, and then the fields'.
  LARMOR_INLINE void sum_own_pairs(const ProjectSolution& task, int tile, int column,
                                   Complex (&result)[slots + 3]) const {
    GyroAverage<double> average[own_pairs];
    load_averages(Read{point(column)}, average);
    TermSums<Complex> sums = {};
    const double charge_density = density(task) * task.charge[species_];
    LARMOR_UNROLL
    for (int i = 0; i < own_pairs; ++i) {
      const double weight = space_.pairs[pair(i)].weight * charge_density;
      const Both<Complex> y = own(i, column);
      sums.add_sources(space_, pair(i), theta_, weight, average[i], y);
      sums.add_terms(task.tiles, factors(tile, pair(i)), average[i], y);
    }
    LARMOR_UNROLL
    for (int slot = 0; slot < slots + 3; ++slot) {
      result[slot] = slot < slots ? density(task) * sums.terms[slot] : sums.sources[slot - slots];
    }
  }

  LARMOR_INLINE void swap_with_own_rows(int column, Complex (&values)[slots + 3]) const {
    static_assert(slots + 3 <= 2 * own_pairs);
    LARMOR_UNROLL
    for (int i = 0; i < slots + 3; ++i) {
      const Complex kept = at(2 * first_pair() + i, column);
      at(2 * first_pair() + i, column) = values[i];
      values[i] = kept;
    }
  }

  LARMOR_INLINE double density(const ProjectSolution& task) const {
    return task.density[theta_ * space_.n_species + species_];
  }

  LARMOR_INLINE void sum_warps(const ProjectSolution& task, int tile, int column) const {
    const int warps = shape_.warps();
    const int n_fields = tile == 0 && solve_.implicit_fields ? space_.n_field : 0;
    for (int slot = block_.thread / Shape::warp_size; slot < slots + n_fields; slot += warps) {
      Complex sum{};
      for (int warp = 0; warp < warps; ++warp) sum += at(2 * own_pairs * warp + slot, column);
      if (!exists(column)) continue;
      if (slot >= slots) {
        space_.slice(task.field_parts, species_ * n_fields + slot - slots)[point(column)] = sum;
      } else if (const int term = task.tiles.term(space_, tile, species_, slot); term >= 0) {
        space_.slice(task.moments, term)[point(column)] = sum;
      }
    }
  }

  const Block& block_;
  const SpeciesSolve& solve_;
  PhaseSpaceView space_;  // with this species' pairs in shared memory
  int first_;             // among the points of this θ
  int theta_;
  int species_;
  Shape shape_;
};

}  // namespace larmor
