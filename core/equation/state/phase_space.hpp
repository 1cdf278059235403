#pragma once

#include "equation/state/decomposition.hpp"
#include "equation/state/phase_space_view.hpp"
#include "runtime/device/state_buffer.hpp"
#include "runtime/parallel/team.hpp"

namespace larmor {

inline Precision precision_of(const Model& model) {
  return model.parameters.single_precision ? Precision::float32 : Precision::float64;
}

// σ = u·|ξ|, and the σ^P of the correction that makes upwinding conservative.
double upwind_speed(const VelocityGrid& grid, VelocityIndex v);
double upwind_weight(const Model& model, VelocityIndex v);

// One rank's block of the model, laid out on its device. Every operator is built on one, which must
// outlive it. Kernels count from the block's corner; the model counts from the whole grid's.
class PhaseSpace {
 public:
  // The block in which this rank holds the state.
  PhaseSpace(const Model& host_model, Device& target, Team& ranks);

  // Another block, which must not be empty, for a term that works on a transposed state.
  PhaseSpace(const PhaseSpace& home, const Block& other);

  // The home's points, for the pair of velocities that streams fastest, as if it had no gyroradius.
  static PhaseSpace fastest_guiding_centres(const PhaseSpace& home);

  const Model& model;
  Device& device;
  Team& team;
  const Decomposition decomposition;
  const Block block;

  const PhaseSpaceView& view() const { return view_; }
  const VelocityPair& pair(int index) const { return host_pairs_[index]; }
  std::size_t state_size() const { return block.size(); }
  std::size_t per_point(std::size_t count) const { return count * block.n_points(); }
  Precision precision() const { return precision_of(model); }
  StateBuffer state_buffer(std::size_t size) const { return {device, precision(), size}; }
  bool has_zonal_modes() const { return model.spectrum.toroidal_number(block.toroidal.first) == 0; }

  // Into how many parts to cut a walk over a species' velocities, so that a small grid fills a GPU
  // too. The kernel has so many threads at each point already.
  int chunks(int threads_per_point) const;

  // How many of the block's toroidal modes are among the first `count` of all.
  int modes_below(int count) const { return (block.toroidal & Interval{0, count}).count; }

  // The velocity with ξ > 0 of one of the block's pairs.
  VelocityIndex velocity(int pair_index) const {
    return model.velocity.unpack(block.slices.first + 2 * pair_index);
  }

  // k⊥ρ/B at each point.
  const double* scaled_wavenumber() const { return scaled_wavenumber_.data(); }

  // A table [θ][count] of entry(θ, i), on the device.
  template <class Entry>
  auto theta_table(int count, Entry entry) const {
    std::vector<decltype(entry(0, 0))> table;
    for (int t = block.theta.first; t < block.theta.end(); ++t) {
      for (int i = 0; i < count; ++i) table.push_back(entry(t, i));
    }
    return Buffer(device, table);
  }

  // A table [point] of entry(θ, n, p), on the device.
  template <class Entry>
  auto point_table(Entry entry) const {
    std::vector<decltype(entry(0, 0, 0))> table;
    table.reserve(block.n_points());
    for (int t = block.theta.first; t < block.theta.end(); ++t) {
      for (int n = block.toroidal.first; n < block.toroidal.end(); ++n) {
        for (int p = block.radial.first; p < block.radial.end(); ++p)
          table.push_back(entry(t, n, p));
      }
    }
    return Buffer(device, table);
  }

 private:
  PhaseSpace(const Model& host_model, Device& target, Team& ranks, const Block& own,
             bool has_gyroradius);

  bool has_gyroradius_;
  std::vector<VelocityPair> host_pairs_;
  Buffer<VelocityPair> pairs_;
  Buffer<double> inverse_field_;
  Buffer<double> scaled_wavenumber_;
  Buffer<double> bessel_zero_;
  Buffer<double> bessel_disc_;
  PhaseSpaceView view_;
};

}  // namespace larmor
