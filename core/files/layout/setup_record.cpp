#include "files/layout/setup_record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "files/layout/names.hpp"
#include "problem/input/text.hpp"

namespace larmor {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t per_species = 7;

// Up to the first line that has none. CGYRO may print NaN for a number that it does not use.
std::vector<double> read_numbers(const fs::path& directory, const char* name) {
  constexpr std::size_t most_lines = 2'000'000;
  constexpr std::size_t most_bytes = 32 * most_lines;
  require_output(directory, name);
  const auto refuse = [&] { throw DamagedOutput(fmt::format("{} is too long for any run", name)); };
  if (bytes_in(directory / name) > most_bytes) refuse();
  std::vector<double> values;
  for_each_line(directory / name, [&](const std::string& line) {
    const std::vector<std::string_view> words = split_words(line);
    if (words.empty()) return true;
    if (values.size() == most_lines) refuse();
    const std::optional<double> value = parse_fortran_number(words[0]);
    if (!value && words[0] != "NaN" && words[0].find("Inf") > 1) return false;
    values.push_back(value.value_or(NAN));
    return true;
  });
  return values;
}

[[noreturn]] void refuse_length(const char* name, std::size_t found, std::size_t needed) {
  throw DamagedOutput(fmt::format("{} has {} readable numbers, and needs {}", name, found, needed));
}

// The names of the lines before the species.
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
  names.insert(names.end(), {"rho", "KY", "BETAE_UNIT", "beta_star", "LAMBDA_STAR", "GAMMA_E",
                             "GAMMA_P", "MACH", "unit_a", "unit_b"});
  if (has_gs2_field) names.emplace_back("b_gs2");
  names.insert(names.end(), {"unit_n_e", "unit_t_e", "unit_c_s", "unit_m_d", "unit_rho",
                             "unit_gamma_gb", "unit_q_gb", "unit_pi_gb"});
  return names;
}

// A later file that was cut short may have the length of an earlier one, but has other numbers
// where that has KY and the first charge.
bool is_earlier_layout(const std::vector<std::string>& names, const std::vector<double>& values,
                       const SetupRecord& record) {
  if (values.size() != names.size() + per_species * record.shape.n_species) return false;
  const double lowest_ky = std::abs(record.ky[record.ky.size() > 1 ? 1 : 0]);
  const double ky = std::abs(values[std::ranges::find(names, "KY") - names.begin()]);
  return std::abs(ky - lowest_ky) < 1e-3 * lowest_ky && values[names.size()] != 0;
}

void read_equilibrium(const fs::path& directory, SetupRecord& record) {
  constexpr const char* name = equilibrium_file;
  const std::vector<double> values = read_numbers(directory, name);
  const std::size_t n_species = record.shape.n_species;

  // Harmonics came in October 2019, more of them and then B_gs2 in November 2022.
  std::vector<std::string> names = leading_names(6, true);
  for (const int last_harmonic : {-1, 3, 6}) {
    const std::vector<std::string> earlier = leading_names(last_harmonic, false);
    if (is_earlier_layout(earlier, values, record)) names = earlier;
  }
  const std::size_t end_of_species = names.size() + per_species * n_species;
  if (values.size() < end_of_species) refuse_length(name, values.size(), end_of_species);

  for (std::size_t s = 1; s <= n_species; ++s) {
    for (const char* stem : {"Z", "MASS", "DENS", "TEMP", "DLNNDR", "DLNTDR", "nu"}) {
      names.push_back(fmt::format("{}_{}", stem, s));
    }
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string& key = names[i];
    if (!std::isnan(values[i])) {
      record.values[key] = values[i];
    } else if (key == "GAMMA_E" || key.starts_with("Z_") || key.starts_with("MASS_")) {
      throw DamagedOutput(fmt::format("{}:{}: {} is not a number", name, i + 1, key));
    }
  }
  // Some layouts of 2024 have this length too, but their grids lack the flag.
  record.has_latest_layout =
      values.size() >= end_of_species + 2 * n_species + 3 && record.values.contains("HIPREC_FLAG");
}

}  // namespace

SetupRecord read_grids(const fs::path& directory) {
  constexpr const char* name = grids_file;
  constexpr std::size_t sizes = 11;
  const std::vector<double> values = read_numbers(directory, name);
  if (values.size() < sizes) refuse_length(name, values.size(), sizes);

  SetupRecord record;
  RecordShape& shape = record.shape;
  std::size_t next = 0;
  const auto size = [&](const char* key, std::size_t most = 1 << 16, double least = 1) {
    const double value = record.values[key] = values[next++];
    if (value < least || value > static_cast<double>(most) || value != std::round(value)) {
      throw DamagedOutput(fmt::format("{}:{}: {} is {}, and must be a whole number from {} to {}",
                                      name, next, key, value, least, most));
    }
    return static_cast<std::size_t>(value);
  };
  shape.n_toroidal = size("N_TOROIDAL");
  shape.n_species = size("N_SPECIES", 32);
  shape.n_field = size("N_FIELD", 3);
  shape.n_radial = size("N_RADIAL");
  shape.n_theta = size("N_THETA");
  shape.n_energy = size("N_ENERGY");
  shape.n_xi = size("N_XI");
  shape.box_size = size("BOX_SIZE", 1 << 30);
  record.box_length = values[next++];
  shape.n_global = size("N_GLOBAL", 1 << 16, 0);
  shape.theta_plot = size("THETA_PLOT", shape.n_theta);

  const std::pair<std::vector<double>*, std::size_t> lists[] = {
      {&record.radial_modes, shape.n_radial},
      {&record.theta, shape.n_theta},
      {&record.energy, shape.n_energy},
      {&record.xi, shape.n_xi},
      {&record.extended_angle, shape.n_theta * (shape.n_radial / shape.box_size)},
      {&record.ky, shape.n_toroidal}};
  std::size_t needed = sizes;
  for (const auto& [list, length] : lists) needed += length;
  if (values.size() < needed) refuse_length(name, values.size(), needed);
  if (std::any_of(values.data(), values.data() + needed, [](double x) { return std::isnan(x); }) ||
      std::abs(values[sizes]) > static_cast<double>(shape.n_radial)) {
    throw DamagedOutput(fmt::format("{} does not describe a grid", name));
  }
  for (const auto& [list, length] : lists) {
    list->assign(values.data() + next, values.data() + next + length);
    next += length;
  }
  shape.is_zonal_test = record.radial_modes[0] > 0;

  // The flag follows the two filters, since December 2024.
  const std::size_t precision = next + shape.n_toroidal + shape.n_radial / 2 * 2;
  if (precision < values.size()) record.values["HIPREC_FLAG"] = values[precision];
  if (precision < values.size() && values[precision] == 1) shape.real_bytes = 8;
  return record;
}

SetupRecord read_setup_record(const fs::path& directory) {
  SetupRecord record = read_grids(directory);
  read_equilibrium(directory, record);
  return record;
}

}  // namespace larmor
