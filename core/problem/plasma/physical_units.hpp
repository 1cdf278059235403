#pragma once

#include "problem/plasma/plasma.hpp"

namespace larmor {

// Formulas with dimensions. Their constants are rounded as CGYRO's are: better ones would move
// the answer in its fifth digit.

// From the minor radius in m, B_unit in T, and the electrons' density in 10¹⁹ m⁻³ and
// temperature in keV.
PhysicalUnits make_units(double minor_radius, double field, double density, double temperature);

// ρs in m, with the sign of the field.
double sound_gyroradius(double temperature, double field);

double electron_beta(const PhysicalUnits& units);

// In m.
double debye_length(const PhysicalUnits& units);

// In cs/a, for a mass in deuteron masses.
double electron_collision_frequency(const PhysicalUnits& units, double electron_mass);

}  // namespace larmor
