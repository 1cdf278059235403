#include "problem/grids/spectral_grid.hpp"

#include <cmath>

#include "runtime/support/math.hpp"

namespace larmor {

SpectralGrid::SpectralGrid(const Parameters& parameters, const SurfaceShape& shape,
                           double field_sign) {
  const Resolution& resolution = parameters.resolution;
  const bool zonal_test = parameters.initial.zonal_test != ZonalTest::none;
  n_radial = resolution.n_radial;
  n_toroidal = resolution.n_toroidal;
  first_radial = zonal_test ? 1 : -(n_radial / 2);
  first_toroidal = n_toroidal == 1 && !zonal_test ? 1 : 0;
  ballooning_offset = resolution.ballooning_offset;
  toroidal_wavenumber = shape.safety_factor / shape.minor_radius;
  rho = field_sign * std::abs(resolution.ky / toroidal_wavenumber);
  length = std::abs(resolution.box_size / (shape.magnetic_shear * toroidal_wavenumber));
  twist =
      shape.safety_factor * shape.magnetic_shear < 0 ? -resolution.box_size : resolution.box_size;
  has_unused_modes = !zonal_test;
}

double SpectralGrid::kx(int p) const {
  return 2 * pi * (radial_number(p) + ballooning_offset) / length;
}

}  // namespace larmor
