#include "files/output/setup_files.hpp"

#include <fmt/core.h>

#include <cmath>

#include "equation/linear/linear_terms.hpp"
#include "files/layout/file.hpp"
#include "files/layout/names.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

std::string energy_grid(const VelocityGrid& grid) {
  constexpr int per_line = 5;
  std::string text;
  for (int i = 0; i < grid.n_energy; ++i) {
    text += fmt::format("{:24.16E}{:24.16E}\n", grid.energy[i], grid.energy_weight[i]);
  }
  for (int i = 0; i < grid.n_energy; ++i) {
    for (int j = 1; j <= grid.n_energy; ++j) {
      text +=
          fmt::format("{:24.16E}", grid.speed_derivative(i, j - 1) * std::sqrt(grid.max_energy));
      if (j % per_line == 0 || j == grid.n_energy) text += '\n';
    }
  }
  return text;
}

std::string grids(const Model& model) {
  const SpectralGrid& spectrum = model.spectrum;
  const VelocityGrid& velocity = model.velocity;
  const Output& output = model.parameters.output;
  const int box_size = model.parameters.resolution.box_size;
  std::string text;
  const auto integer = [&](int value) { text += fmt::format("{}\n", value); };
  const auto real = [&](double value) { text += fmt::format("{:13.6E}\n", value); };

  for (const int size :
       {spectrum.n_toroidal, velocity.n_species, model.n_field(), spectrum.n_radial,
        model.n_theta(), velocity.n_energy, velocity.n_xi, box_size}) {
    integer(size);
  }
  real(spectrum.length / spectrum.rho);
  integer(output.flux_harmonics);
  integer(output.theta_count);
  for (int p = 0; p < spectrum.n_radial; ++p) integer(spectrum.radial_number(p));
  for (const double theta : model.line.theta) real(theta);
  for (const double energy : velocity.energy) real(energy);
  for (int i = 0; i < velocity.n_xi; ++i) real(velocity.xi[velocity.pitch_in_ascending_order(i)]);

  const int turns = spectrum.n_radial / box_size;
  for (int i = 0; i < turns; ++i) {
    const int p = spectrum.twist > 0 ? i : turns - 1 - i;
    const double offset = 2 * pi * (spectrum.radial_number(p) + spectrum.ballooning_offset);
    for (const double theta : model.line.theta)
      real(theta + (spectrum.twist > 0 ? offset : -offset));
  }
  for (int n = 0; n < spectrum.n_toroidal; ++n) {
    real(spectrum.rho * spectrum.toroidal_wavenumber * (spectrum.n_toroidal > 1 ? n : 1));
  }
  for (int n = 0; n < spectrum.n_toroidal; ++n) real(toroidal_filter(model, n));
  for (int p = -(spectrum.n_radial / 2); p < spectrum.n_radial / 2; ++p)
    real(radial_filter(model, p));
  integer(output.double_precision);
  return text;
}

std::string equilibrium(const Model& model, const NumberFormat& format) {
  const Plasma& plasma = model.plasma;
  const SurfaceShape& shape = plasma.shape;
  const PhysicalUnits& units = plasma.units;
  std::string text;
  const auto lines = [&](std::initializer_list<double> values) {
    for (const double value : values) text += format.row({value});
  };

  lines({shape.minor_radius, shape.major_radius, shape.safety_factor, shape.magnetic_shear,
         shape.shift, shape.elongation, shape.elongation_shear, shape.triangularity,
         shape.triangularity_shear, shape.squareness, shape.squareness_shear, shape.elevation,
         shape.elevation_slope});
  for (int m = 3; m <= max_shape_harmonic; ++m) lines({shape.sine[m], shape.sine_shear[m]});
  for (int m = 0; m <= max_shape_harmonic; ++m) lines({shape.cosine[m], shape.cosine_shear[m]});
  lines({model.spectrum.rho, model.parameters.resolution.ky, plasma.electron_beta,
         model.asymmetry.beta_star[0], plasma.debye_length, plasma.flow.exb_shear,
         plasma.flow.parallel_shear, plasma.flow.mach, units.minor_radius, units.field,
         model.static_surface.current_function() / shape.major_radius, units.density,
         units.temperature, units.speed, units.mass, units.rho_star, units.particle_flux,
         units.energy_flux, units.momentum_flux});
  for (const Species& s : plasma.species) {
    lines({s.charge, s.mass, s.density, s.temperature, s.density_gradient, s.temperature_gradient,
           s.collision_frequency});
  }
  for (const Species& s : plasma.species) lines({s.density_curvature, s.temperature_curvature});
  lines({plasma.beta_curvature, plasma.effective_charge});
  return text + (format.double_precision ? "1\n" : "0\n");
}

std::vector<double> geometry(const Model& model) {
  constexpr int columns = 13;
  std::vector<double> values(static_cast<std::size_t>(columns) * model.n_theta());
  for (int t = 0; t < model.n_theta(); ++t) {
    const Motion& motion = model.motion(t, 0);
    const double row[columns] = {model.line.theta[t],
                                 model.line.points[t].g_theta,
                                 model.line.points[t].field,
                                 motion.streaming,
                                 motion.mirror,
                                 motion.magnetic.radial,
                                 motion.magnetic.toroidal,
                                 motion.pressure_drift,
                                 motion.coriolis.toroidal,
                                 motion.coriolis.radial,
                                 motion.flow_shear,
                                 model.perpendicular_wavenumber(t, 0, model.spectrum.n_radial / 2),
                                 model.static_surface.at(model.line.theta[t]).integrated_shear};
    for (int c = 0; c < columns; ++c) values[c * model.n_theta() + t] = row[c];
  }
  return values;
}

std::vector<double> equivalent_density_gradients(const Model& model) {
  const Parameters& parameters = model.parameters;
  if (parameters.rotation_model == RotationModel::coriolis) {
    std::vector<double> gradients;
    for (const Species& species : model.plasma.species)
      gradients.push_back(species.density_gradient);
    return gradients;
  }
  constexpr double distance = 0.001;
  SurfaceShape shape = model.plasma.shape;
  shape.minor_radius += distance;
  const FluxSurface outer(parameters.equilibrium.model, shape, model.plasma.field_sign, {});
  return midplane_density_gradients(model.plasma, model.asymmetry, model.line, outer, distance,
                                    parameters.resolution.constant_streaming);
}

std::string rotation(const Model& model, const NumberFormat& format) {
  std::string averages;
  std::string gradients;
  std::string densities;
  for (const double gradient : equivalent_density_gradients(model))
    gradients += format.row({gradient});
  for (int s = 0; s < model.plasma.n_species(); ++s) {
    double average = 0;
    for (int t = 0; t < model.n_theta(); ++t) {
      average += model.line.weight[t] * model.asymmetry.density_ratio(t, s);
      densities += format.row({model.density(t, s)});
    }
    averages += format.row({average});
  }
  return averages + gradients + densities;
}

}  // namespace

void write_setup_files(const Model& model, const std::filesystem::path& directory) {
  const NumberFormat format{model.parameters.output.double_precision};
  replace_file(directory / energy_grid_file, energy_grid(model.velocity));
  replace_file(directory / grids_file, grids(model));
  replace_file(directory / equilibrium_file, equilibrium(model, format));
  replace_file(directory / rotation_file, rotation(model, format));
  replace_file(directory / geometry_file, format.binary(geometry(model)));
}

}  // namespace larmor
