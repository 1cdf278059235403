#pragma once

#include <array>
#include <optional>

#include "equation/fields/field_solver.hpp"
#include "equation/shear/discrete_shift.hpp"
#include "equation/shear/zonal_source.hpp"
#include "equation/state/registers.hpp"

namespace larmor {

// Everything on one rank that changes in time. A solver changes it, the diagnostics measure it, and
// a checkpoint stores it.
class PlasmaState {
 public:
  // h is zero at first.
  PlasmaState(const PhaseSpace& phase_space, int n_registers);

  StatePointer h() const { return registers.state(); }

  // Takes h as a state with no past.
  void start();

  // After start(), once field_history and the source have been restored.
  void resume();

  // Solves the fields of h, which become the newest of their history. Adds
  // Σ|error of their extrapolation| + i·Σ|fields| to *norms, which is on the device.
  void record_fields(Complex* norms);

  // Σ|h| over all ranks, which all call this. It is that of the last step.
  double size();

  const PhaseSpace& space;
  Registers registers;
  FieldSolver field_solver;
  std::array<Buffer<Complex>, 3> field_history;  // of this step, the last, and the one before
  std::optional<DiscreteShift> shift;
  std::optional<ZonalSource> source;
  Offset steps_taken = 0;  // since t = 0

 private:
  void push_history();

  Buffer<Complex> field_norms_;
  Buffer<Complex> size_;
};

}  // namespace larmor
