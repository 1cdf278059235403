#pragma once

#include "equation/linear/linear_kernels.hpp"
#include "problem/model/model.hpp"
#include "runtime/parallel/block.hpp"

namespace larmor {

// The coefficients of EvaluateLinearTerms, on the host.

// For the velocity with ξ > 0 of a pair.
EvaluateLinearTerms::Local local_coefficients(const Model& model, int theta, VelocityIndex v);

std::vector<EvaluateLinearTerms::Streaming> streaming_coefficients(const Model& model);
std::vector<EvaluateLinearTerms::Toroidal> toroidal_coefficients(const Model& model,
                                                                 Interval modes);
double radial_damping(const Model& model, int p);
double advected_shear(const Model& model);

// What the radial and toroidal filters multiply a mode by, at unit strength and grid spacing.
double radial_filter(const Model& model, double radial_number);
double toroidal_filter(const Model& model, int toroidal_number);

// The phase that toroidal mode n gains in one poloidal turn.
Complex turn_phase(const Model& model, int n);

// The radial index at which mode (n, p) goes on after `turns` poloidal turns.
int radial_index_after(const Model& model, int n, int p, int turns);

}  // namespace larmor
