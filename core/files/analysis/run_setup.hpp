#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

namespace larmor {

// A file of a run that is not in CGYRO's format.
struct DamagedOutput : std::runtime_error {
  using runtime_error::runtime_error;
};

// A file that the answer needs is not there, as when only some were copied.
struct AbsentOutput : DamagedOutput {
  using DamagedOutput::DamagedOutput;
};

// Throws AbsentOutput.
void require_output(const std::filesystem::path& directory, const std::string& name);

struct SpeciesName {
  std::string label;
  double charge = 0;
  double mass = 0;
};

// What the analysis needs of out.cgyro.grids and out.cgyro.equilibrium.
struct RunSetup {
  std::size_t n_field = 0;
  std::size_t n_radial = 0;
  std::size_t n_theta = 0;
  std::size_t theta_plot = 0;
  std::size_t box_size = 0;
  std::vector<double> ky;  // |ky·ρs| of each toroidal mode
  std::vector<SpeciesName> species;
  bool is_zonal_test = false;
  bool has_exb_shear = false;
  std::size_t real_bytes = 4;
};

// Throws DamagedOutput.
RunSetup read_run_setup(const std::filesystem::path& directory);

// Gives each a label of its own from its charge and mass: the same as the job service's.
void label_species(std::vector<SpeciesName>& species);

}  // namespace larmor
