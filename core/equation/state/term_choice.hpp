#pragma once

#include <bitset>

#include "problem/input/parameters.hpp"

namespace larmor {

// Some of the terms of
//
//     ∂h/∂t = streaming + drifts + drive + shear + bracket + trapping + collisions,
//
// which docs/physics.md writes out. A term that the deck does not have is zero.
struct TermChoice {
  using Species = std::bitset<max_species>;

  bool streaming = false;
  bool drifts = false;
  bool drive = false;
  bool shear = false;  // of the E×B flow and of the profiles, but for DiscreteShift
  bool bracket = false;
  bool trapping = false;
  bool collisions = false;

  bool dissipation = true;  // the upwind part of the streaming and the drifts

  // Whose h they change. The fields, and a species' collision partners, are always those of all.
  Species species = Species().set();

  static TermChoice all() { return {true, true, true, true, true, true, true}; }
};

}  // namespace larmor
