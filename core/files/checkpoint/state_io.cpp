#include "files/checkpoint/state_io.hpp"

#include <algorithm>
#include <cmath>

#include "files/checkpoint/damage.hpp"

namespace larmor {

GridShape shape_of(const Model& model) {
  return {model.n_theta(),     model.spectrum.n_radial, model.velocity.n_species,
          model.velocity.n_xi, model.velocity.n_energy, model.spectrum.n_toroidal};
}

std::vector<int> velocity_places(const VelocityGrid& grid, const RestartHeader& header) {
  std::vector<int> places(grid.size());
  for (int i = 0; i < grid.size(); ++i) {
    const auto [species, energy, xi] = grid.unpack(i);
    places[grid.index(species, energy, grid.pitch_in_ascending_order(xi))] =
        header.velocity_place(species, energy, xi);
  }
  return places;
}

StateIo::StateIo(PlasmaState& state, FluxMeter& flux_meter)
    : state_(state), flux_meter_(flux_meter), space_(state.space), model_(space_.model) {}

// This and per_point() are where an array's indices become the file's.
Records StateIo::per_velocity(StatePointer array, int n_modes, const RestartHeader& header,
                              Offset first_byte) const {
  const std::vector<int> places = velocity_places(model_.velocity, header);
  return {space_.device,
          array,
          space_.block.slices.count,
          model_.n_theta(),
          n_modes,
          model_.spectrum.n_radial,
          [=, block = space_.block](int velocity, int n) {
            return header.record_offset(places[block.slices.first + velocity],
                                        block.toroidal.first + n) -
                   RestartHeader::size + first_byte;
          }};
}

Records StateIo::per_point(Buffer<Complex>& array, int n_slices, Offset first_byte) const {
  const Offset record_bytes = shape_of(model_).record_bytes();
  const Interval modes = space_.block.toroidal;
  return {space_.device,
          array.data(),
          n_slices,
          model_.n_theta(),
          modes.count,
          model_.spectrum.n_radial,
          [=](int slice, int n) {
            return first_byte + record_bytes * ((modes.first + n) * n_slices + slice);
          },
          space_.team.velocity.is_root()};
}

bool StateIo::has_spare_mode() const {
  return model_.spectrum.is_unused(space_.block.toroidal.first, model_.spectrum.n_radial / 2);
}

int StateIo::spare_mode(int theta) const {
  return space_.view().row_start(theta, 0) + model_.spectrum.n_radial / 2;
}

Checksum StateIo::write_state(const SharedFile& file, const RestartHeader& header) const {
  const int n_theta = model_.n_theta();
  std::vector<Complex> average;
  if (state_.source && has_spare_mode()) average = state_.source->average.download();
  return per_velocity(state_.h(), space_.view().n_toroidal, header, RestartHeader::size)
      .write(file, [&](int velocity, Records::Slice& h) {
        if (average.empty()) return;
        for (int t = 0; t < n_theta; ++t) h[spare_mode(t)] = average[velocity * n_theta + t];
      });
}

Checksum StateIo::read_state(const SharedFile& file, const RestartHeader& header) const {
  std::vector<Complex> average;
  const Checksum sum =
      per_velocity(state_.h(), space_.view().n_toroidal, header, RestartHeader::size)
          .read(file, [&](int /*velocity*/, Records::Slice& h) {
            for (const Complex& value : h) {
              if (!std::isfinite(value.re + value.im)) throw Damage("it holds NaN or infinity");
            }
            if (!has_spare_mode()) return;
            for (int t = 0; t < model_.n_theta(); ++t) {
              average.push_back(std::exchange(h[spare_mode(t)], {}));
            }
          });
  if (state_.source) state_.source->average.upload(average);
  return sum;
}

Checksum StateIo::hash_state(const SharedFile& file, const RestartHeader& header) const {
  return per_velocity(state_.h(), space_.view().n_toroidal, header, RestartHeader::size).hash(file);
}

Records StateIo::past_moments(const Sidecar& sidecar, int age) const {
  return per_point(flux_meter_.past_moments[age], sidecar.moment_slices,
                   sidecar.moments_offset(age));
}

std::vector<Records> StateIo::fields_and_source(const Sidecar& sidecar) const {
  std::vector<Records> arrays;
  arrays.reserve(4);
  for (int age = 0; age < 3; ++age) {
    arrays.push_back(
        per_point(state_.field_history[age], sidecar.n_field, sidecar.fields_offset(age)));
  }
  if (state_.source) {
    arrays.push_back(per_velocity(state_.source->removed.data(), 1,
                                  RestartHeader::standard(sidecar.grid), sidecar.source_offset()));
  }
  return arrays;
}

StateIo::Moments StateIo::sum_moments() const {
  Moments sums;
  for (int age = 0; age < 2; ++age) {
    std::vector<Complex> share = flux_meter_.past_moments[age].download();
    space_.team.velocity.sum_to_root(share);
    if (space_.team.velocity.is_root()) sums[age] = std::move(share);
  }
  return sums;
}

Checksum StateIo::write_history(const SharedFile& file, const Sidecar& sidecar,
                                const Moments& moments) const {
  Checksum sum = 0;
  for (const Records& array : fields_and_source(sidecar)) sum += array.write(file);
  if (!space_.team.velocity.is_root()) return sum;
  for (int age = 0; age < 2; ++age) {
    sum += past_moments(sidecar, age).write(file, [&](int slice, Records::Slice& values) {
      std::copy_n(&moments[age][slice * values.size()], values.size(), values.begin());
    });
  }
  return sum;
}

Checksum StateIo::hash_history(const SharedFile& file, const Sidecar& sidecar) const {
  Checksum sum = 0;
  for (const Records& array : fields_and_source(sidecar)) sum += array.hash(file);
  for (int age = 0; age < 2; ++age) sum += past_moments(sidecar, age).hash(file);
  return sum;
}

Checksum StateIo::read_history(const SharedFile& file, const Sidecar& sidecar) const {
  Checksum sum = 0;
  for (const Records& array : fields_and_source(sidecar)) sum += array.read(file);

  const std::size_t saved_size = space_.per_point(sidecar.moment_slices);
  const bool fits = saved_size == flux_meter_.past_moments[0].size();
  Buffer<Complex> dropped(space_.device, fits ? 0 : saved_size);
  for (int age = 0; age < 2; ++age) {
    Buffer<Complex>& moments = fits ? flux_meter_.past_moments[age] : dropped;
    sum += per_point(moments, sidecar.moment_slices, sidecar.moments_offset(age)).read(file);
    if (!space_.team.velocity.is_root()) moments.zero();
  }
  return sum;
}

}  // namespace larmor
