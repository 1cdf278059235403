#include "equation/shear/discrete_shift.hpp"

#include <cmath>

#include "equation/shear/shear_kernels.hpp"

namespace larmor {

DiscreteShift::DiscreteShift(const PhaseSpace& space)
    : drift(space.model.spectrum.n_toroidal), space_(space) {}

bool DiscreteShift::is_active(const Model& model) {
  return model.parameters.profile_shear.method == ShearMethod::discrete_shift &&
         model.shearing_rate() != 0;
}

void DiscreteShift::advance(StatePointer h) {
  const Model& model = space_.model;
  for (int n = 0; n < model.spectrum.n_toroidal; ++n) {
    drift[n] += model.shearing_rate() * model.spectrum.toroidal_number(n) * model.time_step();
    if (std::abs(drift[n]) <= 0.5) continue;
    const int step = drift[n] > 0 ? 1 : -1;
    drift[n] -= step;
    if (!space_.block.toroidal.contains(n)) continue;
    space_.device.begin_phase(Phase::shear);
    space_.device.launch(ShiftRadialModes{space_.view(), n - space_.block.toroidal.first, step, h});
  }
}

}  // namespace larmor
