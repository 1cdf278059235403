#include "files/analysis/history.hpp"

#include <algorithm>
#include <cmath>

#include "answers/statistics/series.hpp"
#include "files/layout/names.hpp"

namespace larmor {
namespace {

namespace fs = std::filesystem;

}  // namespace

History History::part(std::size_t first, std::size_t end) const {
  History rows = *this;
  const auto keep = [&](auto& series) {
    series.resize(std::min(end, series.size()));
    series.erase(series.begin(), series.begin() + std::min<std::ptrdiff_t>(first, series.size()));
  };
  keep(rows.time);
  std::ranges::for_each(rows.fluxes, keep);
  std::ranges::for_each(rows.frequencies, keep);
  return rows;
}

std::vector<double> History::total_energy(std::size_t n_species) const {
  std::vector<double> total(time.size());
  for (std::size_t s = 0; s < n_species; ++s) {
    std::ranges::transform(total, fluxes[energy * n_species + s], total.begin(), std::plus());
  }
  return total;
}

std::vector<double> read_times(const fs::path& directory) {
  std::vector<double> time = read_columns(directory / times_file, 1);
  time.erase(std::ranges::is_sorted_until(time), time.end());
  return time;
}

FluxFile::FluxFile(const fs::path& directory, const RunSetup& setup, std::size_t rows)
    : is_central(setup.has_exb_shear && bytes_in(directory / series::fluxes(setup, true).name) > 0),
      records(directory, series::fluxes(setup, is_central)) {
  if (rows > 0) require_output(directory, series::fluxes(setup, is_central).name);
}

History read_flux_history(std::vector<double> time, FluxFile& file, const RunSetup& setup) {
  History history;
  history.is_central = file.is_central;
  history.fluxes.resize(setup.n_flux_kinds() * setup.species.size());
  for (std::size_t row = 0; row < std::min(time.size(), file.records.rows()); ++row) {
    const std::vector<double> record = file.records.read(row);
    if (!std::ranges::all_of(record, [](double x) { return std::abs(x) < Series::largest_value; }))
      break;
    for (std::size_t i = 0; i < history.fluxes.size(); ++i) {
      double sum = 0;
      for (std::size_t j = i; j < record.size(); j += history.fluxes.size()) sum += record[j];
      history.fluxes[i].push_back(sum);
    }
  }
  history.time = std::move(time);
  history.time.resize(history.fluxes[0].size());
  return history;
}

History read_frequency_history(std::vector<double> time, const fs::path& directory,
                               const RunSetup& setup) {
  const std::size_t modes = setup.ky.size();
  History history;
  history.frequencies.resize(modes);
  const SeriesFile source = series::frequencies(setup);
  if (!time.empty() && !setup.is_zonal_test) require_output(directory, source.name);
  if (setup.is_zonal_test) {
    history.frequencies[0].resize(time.size());
  } else if (modes == 1) {
    const std::vector<double> values = read_columns(directory / source.name, source.reals());
    for (std::size_t row = 0; row < std::min(time.size(), values.size() / 2); ++row) {
      history.frequencies[0].emplace_back(values[2 * row], values[2 * row + 1]);
    }
  } else {
    RecordFile file(directory, source);
    for (std::size_t row = 0; row < std::min(time.size(), file.rows()); ++row) {
      const std::vector<double> record = file.read(row);
      for (std::size_t n = 0; n < modes; ++n) {
        // For a mode of no amplitude CGYRO writes NaN, and Larmor 0.
        const std::complex<double> value{record[2 * n], record[2 * n + 1]};
        history.frequencies[n].push_back(std::abs(value) < Series::largest_value ? value : 0);
      }
    }
  }
  history.time = std::move(time);
  history.time.resize(history.frequencies[0].size());
  return history;
}

}  // namespace larmor
