#pragma once

#include <complex>

#include "files/layout/records.hpp"
#include "files/layout/run_setup.hpp"

namespace larmor {

// A run's rows, up to the first that is not whole or not finite in any file that was read.
struct History {
  static constexpr std::size_t energy = 1;  // among particle, energy, momentum and exchange

  std::vector<double> time;
  std::vector<std::vector<double>> fluxes;  // [kind][species], then [row]
  bool is_central = false;
  std::vector<std::vector<std::complex<double>>> frequencies;  // [n][row], as ω + iγ

  // The rows from `first` up to `end`, as far as there are any.
  History part(std::size_t first, std::size_t end) const;

  // The energy flux summed over species.
  std::vector<double> total_energy(std::size_t n_species) const;
};

// The times of out.cgyro.time, up to the first that goes back.
std::vector<double> read_times(const std::filesystem::path& directory);

// The file of fluxes that CGYRO's tools choose. A record is [n][field][kind][species].
struct FluxFile {
  // It must exist if the run has rows.
  FluxFile(const std::filesystem::path& directory, const RunSetup& setup, std::size_t rows);

  bool is_central;
  RecordFile records;
};

// Sums over fields and toroidal modes.
History read_flux_history(std::vector<double> time, FluxFile& file, const RunSetup& setup);

// A zonal-flow test gets zeros.
History read_frequency_history(std::vector<double> time, const std::filesystem::path& directory,
                               const RunSetup& setup);

}  // namespace larmor
