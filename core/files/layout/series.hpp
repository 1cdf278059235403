#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace larmor {

// What decides the records of a run's files.
struct RecordShape {
  std::size_t n_toroidal = 0;
  std::size_t n_species = 0;
  std::size_t n_field = 0;
  std::size_t n_radial = 0;
  std::size_t n_theta = 0;
  std::size_t n_energy = 0;
  std::size_t n_xi = 0;
  std::size_t box_size = 0;
  std::size_t theta_plot = 0;
  std::size_t n_global = 0;  // the fluxes' highest radial harmonic
  std::size_t real_bytes = 4;
  bool has_exchange = false;
  bool is_zonal_test = false;

  // Particle, energy, momentum, and perhaps the exchange of energy.
  std::size_t n_flux_kinds() const { return has_exchange ? 4 : 3; }
  // Whether the radial modes join into one field line.
  bool is_one_line() const { return !is_zonal_test && n_toroidal == 1 && box_size == 1; }
};

// A file that grows by one record at each print step. SeriesLayout in layout.proto defines the
// names of axes and quantities.
struct SeriesFile {
  struct Axis {
    std::string name;
    std::size_t length;
  };

  std::string name;
  std::vector<std::string> quantities;  // if several, along the axis "quantity"
  std::vector<Axis> axes;               // of a record; the last varies fastest
  std::size_t real_bytes;               // zero for text, whose record is a line
  std::size_t first_byte = 0;           // of the first record

  std::size_t reals() const;
  std::size_t record_bytes() const { return reals() * real_bytes; }
};

// A `field` counts φ, A∥, B∥ and E∥ from 0, and a `kind` particles, energy and momentum.
namespace series {

inline constexpr int parallel_electric = 3;

SeriesFile times();
SeriesFile checksums();
// Text for one toroidal mode.
SeriesFile frequencies(const RecordShape& shape);
SeriesFile binary_frequencies(const RecordShape& shape);
SeriesFile fluxes(const RecordShape& shape, bool is_central);
SeriesFile flux_harmonics(const RecordShape& shape, int kind);
SeriesFile planes(const RecordShape& shape, int field);
SeriesFile moments(const RecordShape& shape, int kind);
SeriesFile field_line(const RecordShape& shape, int field);
SeriesFile distribution(const RecordShape& shape);

}  // namespace series

inline constexpr const char* field_names[] = {"phi", "apar", "bpar", "epar"};

}  // namespace larmor
