#include "files/layout/series.hpp"

#include "files/layout/names.hpp"

namespace larmor {

std::size_t SeriesFile::reals() const {
  std::size_t count = 1;
  for (const Axis& axis : axes) count *= axis.length;
  return count;
}

namespace series {
namespace {

using Axes = std::vector<SeriesFile::Axis>;

constexpr const char* kind_letters[] = {"n", "e", "v"};
constexpr const char* flux_names[] = {"particle_flux", "energy_flux", "momentum_flux",
                                      "energy_exchange"};

SeriesFile complex_file(const std::string& suffix, const std::string& quantity, Axes axes,
                        std::size_t real_bytes) {
  axes.push_back({"ri", 2});
  return {"bin.cgyro." + suffix, {quantity}, axes, real_bytes};
}

Axes along_line(const RecordShape& shape, Axes axes = {}) {
  if (shape.is_one_line()) {
    axes.push_back({"extended_angle", shape.n_radial * shape.n_theta});
  } else {
    axes.insert(axes.end(), {{"kx", shape.n_radial}, {"theta", shape.n_theta}});
  }
  return axes;
}

}  // namespace

SeriesFile times() {
  return {
      times_file, {"time", "field_error", "integration_error", "substep"}, {{"quantity", 4}}, 0};
}

SeriesFile checksums() { return {"out.cgyro.prec", {"checksum"}, {}, 0}; }

SeriesFile frequencies(const RecordShape& shape) {
  SeriesFile binary = binary_frequencies(shape);
  if (shape.n_toroidal > 1) return binary;
  return {"out.cgyro.freq", binary.quantities, binary.axes, 0};
}

SeriesFile binary_frequencies(const RecordShape& shape) {
  return {"bin.cgyro.freq",
          {"frequency", "growth_rate"},
          {{"ky", shape.n_toroidal}, {"quantity", 2}},
          shape.real_bytes};
}

SeriesFile fluxes(const RecordShape& shape, bool is_central) {
  std::vector<std::string> quantities(flux_names, flux_names + shape.n_flux_kinds());
  for (std::string& quantity : quantities) quantity += is_central ? "_central" : "";
  return {is_central ? "bin.cgyro.ky_cflux" : "bin.cgyro.ky_flux",
          quantities,
          {{"ky", shape.n_toroidal},
           {"field", shape.n_field},
           {"quantity", quantities.size()},
           {"species", shape.n_species}},
          shape.real_bytes};
}

SeriesFile flux_harmonics(const RecordShape& shape, int kind) {
  return complex_file(std::string("lky_flux_") + kind_letters[kind],
                      std::string(flux_names[kind]) + "_harmonics",
                      {{"ky", shape.n_toroidal},
                       {"field", shape.n_field},
                       {"species", shape.n_species},
                       {"harmonic", shape.n_global + 1}},
                      shape.real_bytes);
}

SeriesFile planes(const RecordShape& shape, int field) {
  const std::string name = field_names[field];
  return complex_file(
      "kxky_" + name, name,
      {{"ky", shape.n_toroidal}, {"theta_plot", shape.theta_plot}, {"kx", shape.n_radial}},
      shape.real_bytes);
}

SeriesFile moments(const RecordShape& shape, int kind) {
  constexpr const char* names[] = {"density_moment", "energy_moment", "flow_moment"};
  return complex_file(std::string("kxky_") + kind_letters[kind], names[kind],
                      {{"ky", shape.n_toroidal},
                       {"species", shape.n_species},
                       {"theta_plot", shape.theta_plot},
                       {"kx", shape.n_radial}},
                      shape.real_bytes);
}

SeriesFile field_line(const RecordShape& shape, int field) {
  const std::string name = field_names[field];
  return complex_file(name + "b", name + "_line", along_line(shape), shape.real_bytes);
}

SeriesFile distribution(const RecordShape& shape) {
  const Axes velocity = {
      {"energy", shape.n_energy}, {"xi", shape.n_xi}, {"species", shape.n_species}};
  return complex_file("hb", "distribution", along_line(shape, velocity), sizeof(float));
}

}  // namespace series
}  // namespace larmor
