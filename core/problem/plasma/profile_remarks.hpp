#pragma once

#include "problem/plasma/plasma.hpp"
#include "problem/plasma/radial_profiles.hpp"

namespace larmor {

// Adds to the plasma's findings what was skipped in input.gacode, what this run needs and it lacks,
// and what CGYRO would read otherwise.
void remark_on_profiles(Plasma& plasma, const Parameters& parameters,
                        const RadialProfiles& profiles);

}  // namespace larmor
