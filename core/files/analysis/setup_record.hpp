#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace larmor {

// What out.cgyro.grids and out.cgyro.equilibrium hold, in any layout that CGYRO has written since
// 2017. Neither file names its layout, so its length has to tell.
struct SetupRecord {
  // By the name of the key, with the signs of the files. What a layout lacks is absent. "rho" is
  // ρs/a as the equations have it, and "a" the minor radius in metres or 0.
  std::map<std::string, double> values;
  std::vector<double> ky;  // of each toroidal mode
  std::vector<double> collision_frequencies;
  bool is_zonal_test = false;
  bool has_latest_layout = false;  // that of February 2025
  std::size_t real_bytes = 4;

  std::size_t count(const std::string& key) const {
    return static_cast<std::size_t>(values.at(key));
  }
  // `species` counts from 0.
  double of_species(const std::string& stem, std::size_t species) const {
    return values.at(stem + "_" + std::to_string(species + 1));
  }
};

// Throws DamagedOutput.
SetupRecord read_setup_record(const std::filesystem::path& directory);

}  // namespace larmor
