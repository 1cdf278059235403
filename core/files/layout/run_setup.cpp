#include "files/layout/run_setup.hpp"

#include <algorithm>
#include <cmath>

namespace larmor {
namespace {

namespace fs = std::filesystem;

// Of the longer file, in case one is lost or damaged.
double flux_records(const fs::path& directory, RecordShape shape, bool has_exchange) {
  shape.has_exchange = has_exchange;
  const SeriesFile whole_box = series::fluxes(shape, false);
  const std::size_t bytes = std::max(bytes_in(directory / whole_box.name),
                                     bytes_in(directory / series::fluxes(shape, true).name));
  return static_cast<double>(bytes) / static_cast<double>(whole_box.record_bytes());
}

}  // namespace

RunSetup setup_of(const SetupRecord& record) {
  RunSetup setup{record.shape, {}, {}, record.values.at("GAMMA_E") != 0};
  for (const double ky : record.ky) setup.ky.push_back(std::abs(ky));
  for (std::size_t s = 0; s < setup.n_species; ++s) {
    setup.species.push_back({"", record.of_species("Z", s), record.of_species("MASS", s)});
  }
  label_species(setup.species);
  return setup;
}

RunSetup read_run_setup(const fs::path& directory) {
  return setup_of(read_setup_record(directory));
}

std::optional<bool> exchange_that_fits(const fs::path& directory, RecordShape shape,
                                       std::size_t rows) {
  for (const bool flag : {false, true}) {
    if (flux_records(directory, shape, flag) == static_cast<double>(rows)) return flag;
  }
  return std::nullopt;
}

bool likely_exchange(const fs::path& directory, RecordShape shape, std::size_t rows,
                     std::optional<double> flag_in_deck) {
  const auto ahead = [&](bool flag) {
    return flux_records(directory, shape, flag) - static_cast<double>(rows);
  };
  // In records, with one more for a torn one.
  const auto misfit = [&](bool flag) {
    const double records = ahead(flag);
    return std::abs(records) + (records == std::round(records) ? 0 : 1);
  };
  const bool nearer = misfit(true) < misfit(false);
  if (!flag_in_deck) return nearer;
  const bool stated = *flag_in_deck != 0;
  // A row's fluxes are written before its time.
  const bool is_borne_out = ahead(stated) == 0 || ahead(stated) == 1;
  return is_borne_out || misfit(nearer) > 2 ? stated : nearer;
}

}  // namespace larmor
