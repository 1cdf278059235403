#include "problem/plasma/physical_units.hpp"

#include <cmath>

#include "runtime/support/math.hpp"

namespace larmor {
namespace {

constexpr double elementary_charge = 1.6022e-19;  // C
constexpr double joules_per_kev = 1e3 * elementary_charge;
constexpr double deuteron_mass = 3.34358e-27;       // kg
constexpr double vacuum_permittivity = 8.8542e-12;  // F/m
constexpr double density_unit = 1e19;               // m⁻³

double sound_speed(double temperature) {
  return std::sqrt(temperature * joules_per_kev / deuteron_mass);
}

}  // namespace

PhysicalUnits make_units(double minor_radius, double field, double density, double temperature) {
  PhysicalUnits units{minor_radius, field, density, temperature};
  units.speed = sound_speed(temperature);
  units.mass = deuteron_mass * 1e27;
  units.rho_star = deuteron_mass * units.speed / (elementary_charge * field * minor_radius);
  const double pressure = density * density_unit * temperature * joules_per_kev;
  units.particle_flux = density * units.speed * square(units.rho_star);
  units.energy_flux = 1e-6 * pressure * units.speed * square(units.rho_star);
  units.momentum_flux = pressure * minor_radius * square(units.rho_star);
  return units;
}

double sound_gyroradius(double temperature, double field) {
  // The charge from its Gaussian value, which differs from the one above by 4 parts in a million.
  constexpr double charge = 10 * 4.8032e-10 / 2.9979e10;
  return deuteron_mass * sound_speed(temperature) / (charge * field);
}

double electron_beta(const PhysicalUnits& units) {
  return 4.027e-3 * units.density * units.temperature / square(units.field);
}

double debye_length(const PhysicalUnits& units) {
  return 7.434e-5 * std::sqrt(units.temperature / units.density);
}

double electron_collision_frequency(const PhysicalUnits& units, double electron_mass) {
  const double density = units.density * density_unit;
  const double coulomb_logarithm =
      24 - std::log(std::sqrt(1e-6 * density) / (1e3 * units.temperature));
  const double coupling = square(elementary_charge) / (4 * pi * vacuum_permittivity);
  const double frequency = std::numbers::sqrt2 * pi * density * square(coupling) *
                           coulomb_logarithm / std::sqrt(electron_mass * deuteron_mass) /
                           std::pow(units.temperature * joules_per_kev, 1.5);
  return frequency * units.minor_radius / units.speed;
}

}  // namespace larmor
