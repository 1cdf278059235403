#pragma once

#include <map>
#include <string>

#include "problem/input/inert_keys.hpp"
#include "problem/plasma/plasma.hpp"

namespace larmor {

// Which terms of the equations are not zero in a plasma.
struct ActiveTerms {
  ActiveTerms(const Parameters& parameters, const Plasma& plasma);

  bool zonal_test;
  bool has_collision_rate;  // NU_EE is not zero
  bool has_colliders;       // some kinetic species would collide at that rate
  bool collisions;
  bool landau_faults;  // CGYRO's operator differs from the right one for these species
  bool centrifugal;
  bool exb_shear;
  bool advection;  // of wavenumbers, by that shear
  bool curvature;  // of the profiles
  bool source;     // that holds them, whatever its rate
};

// The keys that belong to this kind of run, but act only through terms that are zero in it.
// tests/physics/test_inert_keys.py holds the solver to this list.
std::map<std::string, Inertness> inert_keys(const Parameters& parameters, const Plasma& plasma);

}  // namespace larmor
