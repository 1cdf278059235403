#pragma once

#include "solvers/eigen/line_fields.hpp"
#include "solvers/eigen/velocity_split.hpp"

namespace larmor {

// σ·h − ∂h/∂t for one shell, without the terms that couple shells, written in H:
//
//     A·H − B·m,     m = V·H summed over shells.
//
// A has streaming, drifts, trapping and pitch-angle scattering. The moments m are the fields, the
// species' upwind moment, and perhaps the momentum that it restores to itself. All arrays are
// [place][ξ].
struct ShellEquation {
  ShellEquation(const LineFields& fields, const VelocitySplit& split, int shell_index,
                double shift);

  int n_moments() const { return static_cast<int>(weights.size()); }

  // The entry of A that takes ξ at a neighbour to the same ξ at a place, but for their phase.
  double streaming(int place, int steps, int xi) const {
    return inverse_g_theta[place] * stencil[(line.reach + steps) * line.n_xi + xi];
  }

  // The same for the filter that B applies to filtered_sources.
  double filtering(int place, int steps) const {
    return inverse_g_theta[place] * filter[line.reach + steps];
  }

  const FoldedLine& line;
  int shell;
  int species;
  std::vector<double> inverse_g_theta;  // [place]
  std::vector<double> filter;           // [step]
  std::vector<double> stencil;          // [step][ξ]
  std::vector<Amplitude> diagonal;      // of A, to which −within_shell is added

  // [moment][place][ξ]
  std::vector<std::vector<Amplitude>> local_sources;
  std::vector<std::vector<double>> filtered_sources;
  std::vector<std::vector<double>> weights;  // V
};

}  // namespace larmor
