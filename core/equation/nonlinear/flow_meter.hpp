#pragma once

#include <optional>

#include "equation/nonlinear/bracket.hpp"
#include "equation/nonlinear/lanczos.hpp"

namespace larmor {

// Measures how fast the flow carries a perturbation through its phase: the largest eigenvalue of
// the bracket at each θ, for a tracer that has no gyroradius. Its v∥ makes it follow the
// fluttering field lines too.
//
// The flow's greatest speed times the highest wavenumber only bounds that. On a grid with few
// toroidal modes it would give away a third of the step.
class FlowMeter {
 public:
  // About how many values it holds for each point of its planes.
  static constexpr int values_per_point = Lanczos::values_per_point + 16;

  // `most_sources` is that of the run's own bracket, so that a GPU need not compile another.
  FlowMeter(const PhaseSpace& space, int most_sources);

  // In cs/a for each θ, with this share of the fastest particle's v∥ in either direction. Every
  // rank calls this with its fields, and gets the same.
  std::vector<double> rates(const Buffer<Complex>& fields, double share_of_speed);

 private:
  const Complex* fields_in_planes(const Buffer<Complex>& fields);

  const PhaseSpace& space_;
  Interval theta_;  // this rank's planes, with all their toroidal modes
  PhaseSpaceView view_;
  double fastest_speed_;
  Buffer<VelocityPair> tracer_;
  Buffer<double> ones_;
  Buffer<Complex> gathered_fields_;
  std::unique_ptr<Bracket> bracket_;
  std::optional<Lanczos> lanczos_;  // none if there are more toroidal ranks than θ
};

}  // namespace larmor
