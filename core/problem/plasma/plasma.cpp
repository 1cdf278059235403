#include "problem/plasma/plasma.hpp"

#include <cmath>

#include "problem/input/conditions.hpp"
#include "problem/plasma/local_profiles.hpp"
#include "problem/plasma/radial_profiles.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

Plasma plasma_from_deck(const Parameters& parameters) {
  const Equilibrium& equilibrium = parameters.equilibrium;
  Plasma plasma;
  plasma.electron = {parameters.adiabatic_electron};
  plasma.electron.charge = -1;
  for (int s = 0; s < parameters.resolution.n_species; ++s) {
    plasma.species.push_back({parameters.species[s]});
    if (parameters.species[s].charge < 0) {
      plasma.electron_index = s;
      plasma.electron = plasma.species.back();
    }
  }
  plasma.electron.collision_frequency = parameters.collisions.electron_frequency;

  plasma.shape = equilibrium.shape;
  plasma.shape.safety_factor = std::abs(equilibrium.shape.safety_factor) *
                               equilibrium.current_direction * equilibrium.field_direction;
  plasma.field_sign = -equilibrium.field_direction;
  plasma.electron_beta = equilibrium.electron_beta;
  plasma.beta_curvature = parameters.profile_shear.beta_curvature;
  plasma.debye_length = equilibrium.debye_length;
  plasma.effective_charge = parameters.collisions.effective_charge;
  plasma.flow = parameters.flow;
  return plasma;
}

double collision_frequency(const SpeciesProfile& species, const Species& electron) {
  return electron.collision_frequency * square(square(species.charge)) * species.density /
         electron.density * std::sqrt(electron.mass / species.mass) *
         std::pow(electron.temperature / species.temperature, 1.5);
}

double pressure_gradient(const SpeciesProfile& species) {
  return species.density * species.temperature *
         (species.density_gradient + species.temperature_gradient);
}

double effective_charge_of_ions(const Plasma& plasma) {
  double sum = 0;
  for (const Species& species : plasma.species) {
    if (species.charge > 0) sum += species.density * square(species.charge);
  }
  return sum / plasma.electron.density;
}

void derive_rates(Plasma& plasma) {
  for (Species& species : plasma.species) {
    species.thermal_speed = std::sqrt(species.temperature / species.mass);
    species.collision_frequency = collision_frequency(species, plasma.electron);
  }
  if (plasma.electron_index) plasma.electron = plasma.species[*plasma.electron_index];
}

void derive_beta_star(Plasma& plasma, double scale) {
  double gradient = plasma.adiabatic_electrons() ? pressure_gradient(plasma.electron) : 0;
  for (const Species& species : plasma.species) gradient += pressure_gradient(species);
  plasma.beta_star_per_gradient =
      scale * plasma.electron_beta / (plasma.electron.density * plasma.electron.temperature);
  plasma.beta_star = plasma.beta_star_per_gradient * gradient;
}

// Each input may be finite while products of them are not.
void require_finite(const Plasma& plasma) {
  double sum = plasma.beta_star + plasma.beta_curvature + plasma.effective_charge +
               plasma.debye_length + plasma.flow.mach + plasma.flow.parallel_shear +
               plasma.flow.exb_shear;
  for (const Species& species : plasma.species) {
    sum += species.thermal_speed + species.collision_frequency + species.density_curvature +
           species.temperature_curvature;
  }
  if (!std::isfinite(sum)) {
    throw InputError("the plasma's parameters overflow: check the species' exponents and units");
  }
}

// Adds what follows from the species in the same way whichever file they came from.
Plasma complete(Plasma plasma, const Parameters& parameters) {
  derive_rates(plasma);
  derive_beta_star(plasma, parameters.equilibrium.beta_star_scale);
  if (!conditions::uses_given_charge(parameters)) {
    plasma.effective_charge = effective_charge_of_ions(plasma);
  }
  if (parameters.equilibrium.up_down_symmetric) {
    plasma.shape.elevation = plasma.shape.elevation_slope = 0;
    plasma.shape.cosine = plasma.shape.cosine_shear = {};
  }
  if (!parameters.profile_shear.global) {
    plasma.beta_curvature = 0;
    for (Species& species : plasma.species) {
      species.density_curvature = species.temperature_curvature = 0;
    }
    plasma.electron.density_curvature = plasma.electron.temperature_curvature = 0;
  }
  require_finite(plasma);
  return plasma;
}

}  // namespace

Plasma make_plasma(const Parameters& parameters, const RadialProfiles& profiles) {
  return complete(plasma_from_profiles(parameters, profiles), parameters);
}

Plasma make_plasma(const Parameters& parameters) {
  if (!conditions::is_local(parameters)) throw InputError("PROFILE_MODEL=2 needs input.gacode");
  return complete(plasma_from_deck(parameters), parameters);
}

}  // namespace larmor
