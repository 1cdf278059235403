#include "equation/plasma_state.hpp"

#include <algorithm>

#include "equation/collisions/collision_step.hpp"
#include "equation/state/state_kernels.hpp"

namespace larmor {

PlasmaState::PlasmaState(const PhaseSpace& phase_space, int n_registers)
    : space(phase_space),
      registers(space.device, n_registers,
                register_size(space.model, space.decomposition, space.team.position),
                space.precision()),
      field_solver(space),
      field_norms_(space.device, field_solver.fields().size()),
      size_(space.device, 1) {
  for (Buffer<Complex>& fields : field_history) fields = {space.device, field_norms_.size()};
  if (DiscreteShift::is_active(space.model)) shift.emplace(space);
  if (ZonalSource::is_active(space.model) && space.has_zonal_modes()) source.emplace(space);
}

void PlasmaState::start() {
  field_solver.solve(h(), FieldSolver::Need::all_and_magnitude);
  for (std::size_t i = 0; i < field_history.size(); ++i) push_history();
  if (source) source->removed.zero();
}

// The source changed h after the last step's fields were solved, and they are the next step's.
void PlasmaState::resume() {
  if (source) field_solver.fields().upload(field_history[0].download());
}

void PlasmaState::record_fields(Complex* norms) {
  field_solver.solve(h(), FieldSolver::Need::all_and_magnitude);
  push_history();
  space.device.accumulate(field_norms_.data(), static_cast<Offset>(field_norms_.size()), 1, norms);
}

void PlasmaState::push_history() {
  space.device.launch(RecordFields{space.view(), field_solver.fields().data(),
                                   field_history[0].data(), field_history[1].data(),
                                   field_history[2].data(), field_norms_.data()});
  std::rotate(field_history.begin(), field_history.end() - 1, field_history.end());
}

double PlasmaState::size() {
  field_solver.accumulate_magnitude(size_.data());
  std::vector<Complex> total = size_.download();
  size_.zero();
  space.team.all.sum(total);
  return total[0].re;
}

}  // namespace larmor
