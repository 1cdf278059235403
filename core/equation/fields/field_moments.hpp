#pragma once

#include "problem/model/model.hpp"

namespace larmor {

// The field equations in terms of H, in which each stands alone:
//
//     field f = weight_f·Σ z·n ∫ j_f·H,     χ = Σ j_f·field f.
//
// That fails only for the zonal modes with adiabatic electrons.

// j_f, where `wavenumber` is k⊥ρ/B.
double field_factor(const Model& model, int field, int theta, double wavenumber, VelocityIndex v);

double field_weight(const Model& model, int field, int theta, int n, int p);

}  // namespace larmor
