#pragma once

#include "problem/input/parameters.hpp"

namespace larmor {

// The perpendicular Fourier modes. Radial index p and toroidal index n count from zero; the mode
// numbers that they stand for start at `first_radial` and `first_toroidal`.
struct SpectralGrid {
  SpectralGrid(const Parameters& parameters, const SurfaceShape& shape, double field_sign);

  int n_radial;
  int n_toroidal;
  int first_radial;
  int first_toroidal;
  double ballooning_offset;
  double toroidal_wavenumber;  // q/r, for toroidal number 1
  double rho;                  // ρs/a, with the sign of B_unit
  double length;               // of the box in r
  int twist;                   // radial modes crossed in one poloidal turn, per toroidal number
  bool has_unused_modes;

  int radial_number(int p) const { return first_radial + p; }
  int toroidal_number(int n) const { return first_toroidal + n; }
  bool has_zonal_modes() const { return first_toroidal == 0; }
  double kx(int p) const;
  double ky(int n) const { return toroidal_wavenumber * toroidal_number(n); }

  // The zonal modes that stay zero: the constant one, and the lowest, whose conjugate may be
  // absent.
  bool is_unused(int n, int p) const {
    return has_unused_modes && toroidal_number(n) == 0 && (p == 0 || radial_number(p) == 0);
  }
};

}  // namespace larmor
