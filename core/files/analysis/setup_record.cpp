#include "files/analysis/setup_record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "files/analysis/records.hpp"
#include "files/analysis/run_setup.hpp"

namespace larmor {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t per_species = 7;

std::vector<double> read_numbers(const fs::path& directory, const char* name) {
  require_output(directory, name);
  return read_columns(directory / name, 1);
}

[[noreturn]] void refuse_length(const char* name, std::size_t found, std::size_t needed) {
  throw DamagedOutput(fmt::format("{} has {} readable numbers, and needs {}", name, found, needed));
}

void read_grids(const fs::path& directory, SetupRecord& record) {
  constexpr const char* name = "out.cgyro.grids";
  constexpr std::size_t sizes = 11;
  const std::vector<double> values = read_numbers(directory, name);
  if (values.size() < sizes) refuse_length(name, values.size(), sizes);
  const auto size = [&](std::size_t index, const char* key, double most = 1 << 16) {
    const double value = values[index];
    if (value < 1 || value > most || value != std::round(value)) {
      throw DamagedOutput(fmt::format("{}:{}: {} is not a size", name, index + 1, value));
    }
    record.values[key] = value;
    return static_cast<std::size_t>(value);
  };
  const std::size_t n_toroidal = size(0, "N_TOROIDAL");
  size(1, "N_SPECIES", 32);
  size(2, "N_FIELD", 3);
  const std::size_t n_radial = size(3, "N_RADIAL");
  const std::size_t n_theta = size(4, "N_THETA");
  const std::size_t n_energy = size(5, "N_ENERGY");
  const std::size_t n_xi = size(6, "N_XI");
  const std::size_t box_size = size(7, "BOX_SIZE", 1 << 30);
  record.values["N_GLOBAL"] = values[9];
  size(10, "THETA_PLOT");

  const std::size_t first_ky =
      sizes + n_radial + n_energy + n_xi + n_theta * (1 + n_radial / box_size);
  const std::size_t end_of_ky = first_ky + n_toroidal;
  if (values.size() < end_of_ky) refuse_length(name, values.size(), end_of_ky);
  for (std::size_t i = first_ky; i < end_of_ky; ++i) record.ky.push_back(values[i]);
  record.is_zonal_test = values[sizes] > 0;

  // The flag follows the two filters, since December 2024.
  const std::size_t precision = end_of_ky + n_toroidal + n_radial / 2 * 2;
  if (precision < values.size()) record.values["HIPREC_FLAG"] = values[precision];
  if (precision < values.size() && values[precision] == 1) record.real_bytes = 8;
}

// The names of the lines before the species. Those that are no key's have none.
std::vector<std::string> leading_names(int last_harmonic, bool has_gs2_field) {
  std::vector<std::string> names = {"RMIN",   "RMAJ",    "Q",     "S",       "SHIFT",
                                    "KAPPA",  "S_KAPPA", "DELTA", "S_DELTA", "ZETA",
                                    "S_ZETA", "ZMAG",    "DZMAG"};
  for (const auto& [function, first] : {std::pair{"SIN", 3}, std::pair{"COS", 0}}) {
    for (int m = first; m <= last_harmonic; ++m) {
      names.push_back(fmt::format("SHAPE_{}{}", function, m));
      names.push_back(fmt::format("SHAPE_S_{}{}", function, m));
    }
  }
  names.insert(names.end(),
               {"rho", "KY", "BETAE_UNIT", "", "LAMBDA_STAR", "GAMMA_E", "GAMMA_P", "MACH", "a"});
  constexpr std::size_t other_units = 9;
  names.resize(names.size() + other_units + (has_gs2_field ? 1 : 0));
  return names;
}

// A later file that was cut short may have the length of an earlier one, but has other numbers
// where that has KY and the first charge.
bool is_earlier_layout(const std::vector<std::string>& names, const std::vector<double>& values,
                       const SetupRecord& record) {
  if (values.size() != names.size() + per_species * record.count("N_SPECIES")) return false;
  const double lowest_ky = std::abs(record.ky[record.ky.size() > 1 ? 1 : 0]);
  const double ky = std::abs(values[std::ranges::find(names, "KY") - names.begin()]);
  return std::abs(ky - lowest_ky) < 1e-3 * lowest_ky && values[names.size()] != 0;
}

void read_equilibrium(const fs::path& directory, SetupRecord& record) {
  constexpr const char* name = "out.cgyro.equilibrium";
  const std::vector<double> values = read_numbers(directory, name);
  const std::size_t n_species = record.count("N_SPECIES");

  // Harmonics came in October 2019, more of them and then B_gs2 in November 2022.
  std::vector<std::string> names = leading_names(6, true);
  for (const int last_harmonic : {-1, 3, 6}) {
    const std::vector<std::string> earlier = leading_names(last_harmonic, false);
    if (is_earlier_layout(earlier, values, record)) names = earlier;
  }
  const std::size_t end_of_species = names.size() + per_species * n_species;
  if (values.size() < end_of_species) refuse_length(name, values.size(), end_of_species);

  std::size_t index = 0;
  for (const std::string& key : names) record.values[key] = values[index++];
  record.values.erase("");
  for (std::size_t s = 1; s <= n_species; ++s) {
    for (const char* stem : {"Z", "MASS", "DENS", "TEMP", "DLNNDR", "DLNTDR"}) {
      record.values[fmt::format("{}_{}", stem, s)] = values[index++];
    }
    record.collision_frequencies.push_back(values[index++]);
  }
  // Some layouts of 2024 have this length too, but their grids lack the flag.
  record.has_latest_layout =
      values.size() >= end_of_species + 2 * n_species + 3 && record.values.contains("HIPREC_FLAG");
}

}  // namespace

SetupRecord read_setup_record(const fs::path& directory) {
  SetupRecord record;
  read_grids(directory, record);
  read_equilibrium(directory, record);
  return record;
}

}  // namespace larmor
