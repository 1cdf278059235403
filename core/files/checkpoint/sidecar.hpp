#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "files/checkpoint/checksum.hpp"
#include "files/checkpoint/restart_header.hpp"
#include "solvers/evolution/position.hpp"

namespace larmor {

// The header of bin.larmor.restart, which holds what CGYRO's restart file lacks. Records of the
// arrays follow it. docs/restart.md gives the format; any change to it needs a new version.
struct Sidecar {
  static constexpr int version = 1;
  static constexpr Offset max_header_bytes = 1 << 20;

  Checksum state_checksum = 0;    // of the restart file's records
  Checksum history_checksum = 0;  // of this file's
  Checksum physics = 0;           // of the deck's keys that change the solution
  GridShape grid{};
  int n_field = 0;
  int source_records = 0;  // one for each velocity, if the zonal source is on
  int moment_slices = 0;   // in each of the two past steps, with EXCH_FLAG
  int print_step = 0;
  double tolerance = 0;  // that ends the run: FREQ_TOL or FLUX_TOL
  double substep = 0;
  Position position;
  std::vector<double> drift;  // [n], zero without the discrete shift

  // The arrays, in order. Each is [n][slice] records, and what the zonal source removed
  // has only n = 0.
  Offset fields_offset(int age) const;
  Offset moments_offset(int age) const;
  Offset source_offset() const { return moments_offset(2); }
  Offset file_size() const { return source_offset() + source_records * grid.record_bytes(); }
};

std::string encode(const Sidecar& sidecar);

// `bytes` may go on past the header. Throws Damage, or InputError for a sound header of a later
// version.
Sidecar parse_sidecar(std::string_view bytes);

}  // namespace larmor
