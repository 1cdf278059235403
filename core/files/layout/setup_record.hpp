#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "files/layout/records.hpp"

namespace larmor {

// What out.cgyro.grids and out.cgyro.equilibrium hold, in any layout that CGYRO has written since
// 2017. Neither file names its layout, so its length has to tell.
struct SetupRecord {
  // By the name of the key, with the signs of the files. What a layout lacks is absent, and so is
  // what is not finite. Names in lower case are no key's: RunLayout in layout.proto lists them.
  std::map<std::string, double> values;
  RecordShape shape;  // but for has_exchange
  double box_length = 0;
  std::vector<double> radial_modes, theta, energy, xi, extended_angle, ky;
  bool has_latest_layout = false;  // that of February 2025

  // Whether the layout is that of October 2019 or a later one.
  bool has_harmonic_shape() const { return values.contains("SHAPE_SIN3"); }
  // `species` counts from 0.
  double of_species(const std::string& stem, std::size_t species) const {
    return values.at(stem + "_" + std::to_string(species + 1));
  }
};

// Only the values and lists of out.cgyro.grids. Both throw DamagedOutput.
SetupRecord read_grids(const std::filesystem::path& directory);
SetupRecord read_setup_record(const std::filesystem::path& directory);

}  // namespace larmor
