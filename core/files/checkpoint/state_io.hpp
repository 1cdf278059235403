#pragma once

#include <array>

#include "answers/diagnostics/diagnostics.hpp"
#include "files/checkpoint/records.hpp"
#include "files/checkpoint/sidecar.hpp"

namespace larmor {

// What every process does for its own records. Each function returns this process's share of a
// checksum.
class StateIo {
 public:
  StateIo(PlasmaState& state, FluxMeter& flux_meter);

  // The distribution, with the zonal source's average in the unused mode (0, 0).
  Checksum write_state(const SharedFile& file, const RestartHeader& header) const;
  Checksum read_state(const SharedFile& file, const RestartHeader& header) const;
  Checksum hash_state(const SharedFile& file, const RestartHeader& header) const;

  // Each velocity rank has a share of the past moments. The file has their sum, which one rank
  // takes. Only this function communicates, so that ranks can call the others at different times.
  using Moments = std::array<std::vector<Complex>, 2>;
  Moments sum_moments() const;

  // The sidecar's arrays. The fields and the source's must be of this run's shape. Moments of
  // another shape are checked and dropped.
  Checksum write_history(const SharedFile& file, const Sidecar& sidecar,
                         const Moments& moments) const;
  Checksum read_history(const SharedFile& file, const Sidecar& sidecar) const;
  Checksum hash_history(const SharedFile& file, const Sidecar& sidecar) const;

 private:
  Records per_velocity(StatePointer array, int n_modes, const RestartHeader& header,
                       Offset first_byte) const;
  Records per_point(Buffer<Complex>& array, int n_slices, Offset first_byte) const;
  Records past_moments(const Sidecar& sidecar, int age) const;
  // The fields, which every velocity rank has, and what the zonal source removed.
  std::vector<Records> fields_and_source(const Sidecar& sidecar) const;
  bool has_spare_mode() const;
  int spare_mode(int theta) const;

  PlasmaState& state_;
  FluxMeter& flux_meter_;
  const PhaseSpace& space_;
  const Model& model_;
};

GridShape shape_of(const Model& model);

// Where a restart file has each of the grid's velocities.
std::vector<int> velocity_places(const VelocityGrid& grid, const RestartHeader& header);

}  // namespace larmor
