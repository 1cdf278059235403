#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "runtime/device/complex.hpp"

namespace larmor {

// The sizes that a restart file must share with the deck.
struct GridShape {
  int n_theta;
  int n_radial;
  int n_species;
  int n_xi;
  int n_energy;
  int n_toroidal;

  bool operator==(const GridShape&) const = default;

  int n_velocities() const { return n_species * n_energy * n_xi; }

  // A record is one velocity and one toroidal mode: [p][θ].
  Offset record_bytes() const { return Offset{sizeof(Complex)} * n_radial * n_theta; }
};

// Such as "N_XI is 8 there and 16 in the deck".
std::string describe_difference(const GridShape& saved, const GridShape& deck);

// How bin.cgyro.restart orders its records. Each of CGYRO's ranks writes a block of them.
struct RestartHeader {
  static constexpr Offset size = 16384;

  enum VelocityOrder { species_fastest = 1, species_slowest = 2 };

  // As Larmor writes it: [n][species][energy][ξ].
  static RestartHeader standard(const GridShape& grid);

  int version;
  GridShape grid;
  VelocityOrder velocity_order;
  int block_modes;
  int block_velocities;

  bool operator==(const RestartHeader&) const = default;

  Offset file_size() const {
    return size + grid.record_bytes() * grid.n_velocities() * grid.n_toroidal;
  }

  // `xi` counts in ascending order of ξ.
  int velocity_place(int species, int energy, int xi) const;
  Offset record_offset(int velocity_place, int n) const;
};

std::string encode(const RestartHeader& header);

// Throws Damage. A header that is returned describes a file whose size does not overflow.
RestartHeader parse_restart_header(std::string_view bytes);

// Version 2 does not record its blocks, but the places of the zonal records reveal them. Returns
// false, and leaves one mode to a block, if no blocks fit.
bool infer_blocks(RestartHeader& header, const std::function<bool(Offset record)>& is_zonal);

}  // namespace larmor
