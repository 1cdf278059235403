#include "analysis/run_setup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/records.hpp"

namespace larmor {
namespace {

void require_numbers(const char* name, const std::vector<double>& values, std::size_t count) {
  if (values.size() >= count) return;
  throw DamagedOutput(
      fmt::format("{} has {} readable numbers, and needs {}", name, values.size(), count));
}

void read_grids(const std::filesystem::path& directory, RunSetup& setup) {
  constexpr const char* name = "out.cgyro.grids";
  constexpr std::size_t sizes = 11;
  const std::vector<double> values = read_columns(directory / name, 1);
  require_numbers(name, values, sizes);
  const auto size = [&](std::size_t index, double most) {
    const double value = values[index];
    if (value >= 1 && value <= most && value == std::round(value)) {
      return static_cast<std::size_t>(value);
    }
    throw DamagedOutput(fmt::format("{}:{}: {} is not a size", name, index + 1, value));
  };
  constexpr double most = 1 << 16;
  const std::size_t n_toroidal = size(0, most);
  setup.species.resize(size(1, 32));
  setup.n_field = size(2, 3);
  setup.n_radial = size(3, most);
  setup.n_theta = size(4, most);
  setup.box_size = size(7, 1 << 30);
  setup.theta_plot = size(10, most);
  const std::size_t first_ky = sizes + setup.n_radial + size(5, most) + size(6, most) +
                               setup.n_theta * (1 + setup.n_radial / setup.box_size);
  require_numbers(name, values, first_ky + n_toroidal);
  for (std::size_t n = 0; n < n_toroidal; ++n) setup.ky.push_back(std::abs(values[first_ky + n]));
  setup.is_zonal_test = values[sizes] > 0;
}

void read_equilibrium(const std::filesystem::path& directory, RunSetup& setup) {
  constexpr const char* name = "out.cgyro.equilibrium";
  constexpr std::size_t exb_shear = 40;
  constexpr std::size_t per_species = 7;
  std::size_t index = 54;
  const std::vector<double> values = read_columns(directory / name, 1);
  require_numbers(name, values, index + per_species * setup.species.size());
  setup.has_exb_shear = values[exb_shear] != 0;
  for (SpeciesName& species : setup.species) {
    species = {"", values[index], values[index + 1]};
    index += per_species;
  }
  label_species(setup.species);
  // Older versions of CGYRO end the file before HIPREC_FLAG.
  index += 2 * setup.species.size() + 2;
  if (index < values.size() && values[index] == 1) setup.real_bytes = 8;
}

const char* element_of(const SpeciesName& species) {
  // The heavy ions need not be fully stripped.
  static constexpr struct {
    const char* label;
    double mass_number, least_charge, most_charge;
  } ions[] = {{"H", 1, 1, 1},    {"D", 2, 1, 1},   {"T", 3, 1, 1},  {"He3", 3, 2, 2},
              {"He", 4, 2, 2},   {"Li", 7, 3, 3},  {"Be", 9, 4, 4}, {"B", 11, 5, 5},
              {"C", 12, 6, 6},   {"N", 14, 7, 7},  {"O", 16, 8, 8}, {"Ne", 20, 8, 10},
              {"Ar", 40, 8, 18}, {"W", 184, 8, 74}};
  if (species.charge < 0) return "e";
  for (const auto& ion : ions) {
    if (species.charge >= ion.least_charge && species.charge <= ion.most_charge &&
        std::abs(2 * species.mass / ion.mass_number - 1) < 0.03) {
      return ion.label;
    }
  }
  return "ion";
}

}  // namespace

RunSetup read_run_setup(const std::filesystem::path& directory) {
  RunSetup setup;
  read_grids(directory, setup);
  read_equilibrium(directory, setup);
  return setup;
}

void label_species(std::vector<SpeciesName>& species) {
  for (std::size_t s = 0; s < species.size(); ++s) {
    std::string& label = species[s].label = element_of(species[s]);
    if (std::ranges::count(species, label, element_of) > 1) label += fmt::format(" {}", s + 1);
  }
}

}  // namespace larmor
