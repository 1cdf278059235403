#pragma once

#include "problem/input/parameter_table.hpp"

// The kinds of run to which the parameter table restricts a key. A key outside its condition is
// not held to its range, so a condition must hold wherever the solver uses the key.
namespace larmor::conditions {

using P = const Parameters&;

constexpr bool is_local(P p) { return p.profile_model == ProfileModel::local; }
constexpr bool is_miller(P p) { return p.equilibrium.model == EquilibriumModel::miller; }
constexpr bool is_global(P p) { return p.nonlinear_flag && p.profile_shear.global; }

constexpr bool is_lorentz(P p) {
  return p.collisions.model == CollisionModel::lorentz ||
         p.collisions.model == CollisionModel::simple_lorentz;
}

constexpr bool uses_given_charge(P p) {
  return is_lorentz(p) && p.collisions.effective_charge_method == 1;
}

constexpr bool is_landau(P p) {
  return p.collisions.model == CollisionModel::landau ||
         p.collisions.model == CollisionModel::galerkin_sugama;
}

// docs/landau.md describes the faults. Measured species all but always meet them.
constexpr bool meets_landau_faults(P p) {
  const bool temperatures_matter = p.collisions.model == CollisionModel::landau;
  for (int s = 0; is_local(p) && s < p.resolution.n_species; ++s) {
    if (p.species[s].density != 1) return true;
    if (temperatures_matter && p.species[s].temperature != p.species[0].temperature) return true;
  }
  return !is_local(p);
}

inline constexpr Condition one_mode{"N_TOROIDAL=1 and NONLINEAR_FLAG=0", [](P p) {
                                      return p.resolution.n_toroidal == 1 && !p.nonlinear_flag;
                                    }};

inline constexpr Condition local{"PROFILE_MODEL=1", is_local};
inline constexpr Condition experimental{"PROFILE_MODEL=2", [](P p) { return !is_local(p); }};

inline constexpr Condition local_miller{"PROFILE_MODEL=1 and EQUILIBRIUM_MODEL=2",
                                        [](P p) { return is_local(p) && is_miller(p); }};

inline constexpr Condition local_asymmetric{
    "PROFILE_MODEL=1, EQUILIBRIUM_MODEL=2 and UDSYMMETRY_FLAG=0",
    [](P p) { return is_local(p) && is_miller(p) && !p.equilibrium.up_down_symmetric; }};

inline constexpr Condition local_adiabatic{"PROFILE_MODEL=1 and adiabatic electrons", [](P p) {
                                             return is_local(p) && p.adiabatic_electrons;
                                           }};

inline constexpr Condition nonlinear{"NONLINEAR_FLAG=1", [](P p) { return p.nonlinear_flag; }};

inline constexpr Condition turbulent{"NONLINEAR_FLAG=1 and N_TOROIDAL above 1", [](P p) {
                                       return p.nonlinear_flag && p.resolution.n_toroidal > 1;
                                     }};

inline constexpr Condition local_nonlinear{"PROFILE_MODEL=1 and NONLINEAR_FLAG=1",
                                           [](P p) { return is_local(p) && p.nonlinear_flag; }};

inline constexpr Condition experimental_nonlinear{
    "PROFILE_MODEL=2 and NONLINEAR_FLAG=1", [](P p) { return !is_local(p) && p.nonlinear_flag; }};

inline constexpr Condition many_modes{"N_TOROIDAL above 1",
                                      [](P p) { return p.resolution.n_toroidal > 1; }};

inline constexpr Condition global{"NONLINEAR_FLAG=1 and GLOBAL_FLAG=1", is_global};

inline constexpr Condition local_global{"PROFILE_MODEL=1, NONLINEAR_FLAG=1 and GLOBAL_FLAG=1",
                                        [](P p) { return is_local(p) && is_global(p); }};

inline constexpr Condition lorentz{"COLLISION_MODEL=1 or 5", is_lorentz};
inline constexpr Condition landau{"COLLISION_MODEL=6 or 7", is_landau};

inline constexpr Condition connor_or_sugama{"COLLISION_MODEL=2 or 4",
                                            [](P p) { return !is_lorentz(p) && !is_landau(p); }};

inline constexpr Condition sugama{"COLLISION_MODEL=4",
                                  [](P p) { return p.collisions.model == CollisionModel::sugama; }};

inline constexpr Condition coupled_collisions{
    "COLLISION_MODEL other than 5",
    [](P p) { return p.collisions.model != CollisionModel::simple_lorentz; }};

inline constexpr Condition given_charge{
    "PROFILE_MODEL=1, COLLISION_MODEL=1 or 5, and Z_EFF_METHOD=1",
    [](P p) { return is_local(p) && uses_given_charge(p); }};

inline constexpr Condition scaled_species{"SCALE_INDEX above 0",
                                          [](P p) { return p.term_scales.species > 0; }};

}  // namespace larmor::conditions
