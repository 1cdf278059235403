#pragma once

#include "plasma/plasma.hpp"
#include "plasma/radial_profiles.hpp"

namespace larmor {

// Adds to the plasma's findings what was skipped in input.gacode, what this run needs and it lacks,
// and what CGYRO would read otherwise.
void remark_on_profiles(Plasma& plasma, const Parameters& parameters,
                        const RadialProfiles& profiles);

}  // namespace larmor
