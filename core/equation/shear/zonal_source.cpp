#include "equation/shear/zonal_source.hpp"

#include <algorithm>
#include <cmath>

#include "equation/shear/shear_kernels.hpp"

namespace larmor {
namespace {

constexpr double averaging_time = 50;

// A positive NU_GLOBAL scales with the shear; a negative one is the rate itself.
double damping_rate(const Model& model) {
  const double setting = model.parameters.profile_shear.source_rate;
  if (setting <= 0) return -setting;
  double density = 0;
  double temperature = 0;
  for (const Species& species : model.plasma.species) {
    density = std::max(density, std::abs(species.density_curvature));
    temperature = std::max(temperature, std::abs(species.temperature_curvature));
  }
  return setting * (std::abs(model.plasma.flow.exb_shear) + density + temperature +
                    std::abs(model.plasma.beta_curvature));
}

}  // namespace

ZonalSource::ZonalSource(const PhaseSpace& space)
    : average(space.device,
              static_cast<std::size_t>(space.block.slices.count) * space.view().n_theta),
      removed(space.device, average.size() * space.view().n_radial),
      space_(space) {}

bool ZonalSource::is_active(const Model& model) {
  const ProfileShear& options = model.parameters.profile_shear;
  const bool advected =
      options.method == ShearMethod::wavenumber_advection && model.shearing_rate() != 0;
  return model.parameters.nonlinear && (advected || options.global);
}

void ZonalSource::apply(StatePointer h, Offset step) {
  const Model& model = space_.model;
  // The weights of past steps fall geometrically, and this is the newest one's share of their sum.
  const double decay = -model.time_step() / averaging_time;
  const double newest_share = std::expm1(decay) / std::expm1(decay * static_cast<double>(step));
  space_.device.begin_phase(Phase::shear);
  space_.device.launch(DampZonalProfile{space_.view(), newest_share,
                                        damping_rate(model) * model.time_step(), average.data(), h,
                                        removed.data()});
}

}  // namespace larmor
