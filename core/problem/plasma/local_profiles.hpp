#pragma once

#include "problem/plasma/plasma.hpp"
#include "problem/plasma/radial_profiles.hpp"

namespace larmor {

// What input.gacode says about the flux surface at RMIN, normalised and with the scale keys
// applied. `make_plasma` adds what follows from it. Throws InputError.
Plasma plasma_from_profiles(const Parameters& parameters, const RadialProfiles& profiles);

}  // namespace larmor
