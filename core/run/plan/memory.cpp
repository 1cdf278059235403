#include "run/plan/memory.hpp"

#include <algorithm>
#include <limits>

#include "answers/diagnostics/fluxes.hpp"
#include "equation/linear/trapping.hpp"
#include "equation/right_hand_side.hpp"
#include "equation/shear/zonal_source.hpp"
#include "runtime/support/math.hpp"
#include "solvers/eigen/mode_search.hpp"
#include "solvers/stepping/stability_meter.hpp"
#include "solvers/stepping/stage_meter.hpp"
#include "solvers/stepping/stage_plan.hpp"

namespace larmor {
namespace {

constexpr double mebibyte = 1 << 20;

// Measured: the program and its libraries, and what MPI and cuBLAS add to them.
constexpr double process_bytes = 11 * mebibyte;
constexpr double mpi_bytes = 10 * mebibyte;
constexpr double cublas_bytes = 70 * mebibyte;

// Shares grow towards the last rank.
GridPosition fullest_of(const ProcessGrid& grid) { return {grid.velocity - 1, grid.toroidal - 1}; }

// Sizes are counted in complex doubles, and this is what a value of the state takes of one.
double state_share(const Model& model) {
  return static_cast<double>(bytes_per_value(precision_of(model))) / sizeof(Complex);
}

// The two Bessel factors are real and even in ξ, so together they are half a distribution.
double bessel_values(const Block& block) { return 0.5 * static_cast<double>(block.size()); }

// One rank does the whole of a search, however many there are.
SearchBytes search_bytes(const Model& model, const Machine& machine) {
  return mode_search_bytes(model, machine.gpu ? std::numeric_limits<int>::max() : machine.threads);
}

}  // namespace

MemoryModel::MemoryModel(const Model& model, const Machine& machine)
    : model_(model),
      machine_(machine),
      registers_(StagePlan(model).n_registers),
      collisions_(model) {}

// The fields, their history, moments and coefficients, and what the diagnostics keep.
double MemoryModel::values_per_point(const Decomposition& decomposition) const {
  const Output& output = model_.parameters.output;
  const double fields = model_.n_field();
  const double species = model_.plasma.n_species();
  const double flux_series = (2.0 * output.flux_harmonics + 1) * species * fields;
  const double received = decomposition.grid.velocity > 1 ? fields + 1 : 0;
  const bool measures_flow = model_.parameters.nonlinear && model_.stepping.automatic;
  return (measures_flow ? StabilityMeter::values_per_point + StageMeter::values_per_field * fields
                        : 0) +
         6 * fields + species * (fields + 4.5) + 3.5 + received +
         flux_series * (4.0 * flux_parts(model_) / model_.n_theta() + (output.exchange ? 2 : 0));
}

int MemoryModel::batch_velocities(const Block& block) const {
  const int granule = model_.stepping.explicit_trapping ? trapping_block_size(model_) / 2 : 1;
  return 2 * std::min(block.pairs().count,
                      batch_size_for(model_, block, granule, machine_.batch_bytes));
}

double MemoryModel::batch_values(const Decomposition& decomposition, GridPosition at) const {
  const Block block = decomposition.state(at);
  const Block planes = decomposition.bracket(at);
  const int coupled = trapping_block_size(model_) / 2;
  const bool traps = model_.stepping.explicit_trapping;
  const int velocities = batch_velocities(block);
  double values = static_cast<double>(velocities) * block.n_points();

  // Blocks of ξ that other ranks share, in both directions.
  if (traps || !collisions_couple_species(model_)) {
    const int foreign = block.pairs().widened(coupled).count - block.pairs().count;
    values += foreign == 0
                  ? 0
                  : 2.0 * (foreign + std::min(coupled, block.pairs().count)) * block.n_points();
  }
  if (!model_.parameters.nonlinear) return state_share(model_) * values;

  const bool transposed = decomposition.grid.toroidal > 1;
  const int pairs = velocities / 2;
  const double at_once =
      transposed ? 2 * divide_up(pairs, Decomposition::n_bracket_windows(pairs)) : velocities;

  // Each velocity has h and χ in ±n, padded by half in x. A CPU thread holds one pair at one θ.
  if (machine_.gpu) values += 6 * at_once * planes.n_points();
  double doubles = machine_.gpu ? 0 : 12.0 * machine_.threads * model_.plane_size();
  if (transposed) {
    values += (2 * velocities + at_once) * planes.n_points();
    doubles += bessel_values(planes) + model_.n_field() * planes.n_points();
  }
  return state_share(model_) * values + doubles;
}

double MemoryModel::bytes(const Decomposition& decomposition, GridPosition at) const {
  if (model_.parameters.eigen_modes > 0) {
    const SearchBytes search = search_bytes(model_, machine_);
    return search.device + (machine_.gpu
                                ? gpu_context_bytes
                                : search.host + std::max(process_bytes, machine_.resident));
  }
  const Block block = decomposition.state(at);
  const bool coupled = collisions_couple_species(model_);
  const Block colliding = coupled ? decomposition.collisions(at) : block;

  double values = state_share(model_) * registers_ *
                      static_cast<double>(register_size(model_, decomposition, at)) +
                  bessel_values(block) + values_per_point(decomposition) * block.n_points() +
                  batch_values(decomposition, at);
  if (coupled && decomposition.grid.velocity > 1) values += bessel_values(colliding);
  if (ZonalSource::is_active(model_))
    values += static_cast<double>(block.size()) / block.toroidal.count;

  const double theta_tables = collisions_.per_theta * colliding.theta.count;
  const int copies = coupled && !decomposition.has_collision_windows_in_theta()
                         ? decomposition.n_collision_windows(at.toroidal)
                         : 1;
  double other = collisions_.per_point * colliding.n_points() + copies * theta_tables;
  if (machine_.gpu) {
    other += gpu_context_bytes + (coupled ? cublas_bytes : 0);
  } else {
    // Other libraries, such as CUDA's, may already have taken more.
    other += std::max(process_bytes + (decomposition.grid.size() > 1 ? mpi_bytes : 0),
                      machine_.resident);
    // The root also gathers the fields of two steps for output.
    values += 2.0 * model_.n_field() * model_.n_points();
    // Set-up builds the collision matrices one by one, and the heap keeps that room.
    other += coupled && decomposition.has_collision_windows_in_theta()
                 ? theta_tables / decomposition.n_collision_windows(at.toroidal)
                 : theta_tables;
  }
  return sizeof(Complex) * values + other;
}

double MemoryModel::most_bytes(const Decomposition& decomposition) const {
  return bytes(decomposition, fullest_of(decomposition.grid));
}

double MemoryModel::most_host_bytes(const Decomposition& decomposition) const {
  if (!machine_.gpu) return most_bytes(decomposition);
  if (model_.parameters.eigen_modes > 0)
    return gpu_host_bytes + search_bytes(model_, machine_).host;
  const ProcessGrid& grid = decomposition.grid;
  const Output& output = model_.parameters.output;
  const bool coupled = collisions_couple_species(model_);
  const Block block = decomposition.state(fullest_of(grid));
  const Block colliding = coupled ? decomposition.collisions(fullest_of(grid)) : block;
  const double species = model_.plasma.n_species();
  const double velocities = model_.velocity.size();

  // Output gathers the fields of two steps, and takes a second copy while it does. Set-up's tables
  // and a checkpoint pass through in less.
  double per_point = 2.0 * model_.n_field();
  if (output.moments) per_point += 3 * species * output.theta_count / model_.n_theta();
  if (output.distribution && model_.spectrum.n_toroidal == 1) per_point += velocities;
  double values = 2 * per_point * model_.n_points();

  // Staged messages, in both directions.
  if (grid.velocity > 1) {
    values += 3 * (model_.n_field() + species) * block.n_points();
    if (coupled)
      values += state_share(model_) * static_cast<double>(block.size() + colliding.size());
    if (!coupled || model_.stepping.explicit_trapping)
      values += state_share(model_) * 8 * trapping_block_size(model_) * block.n_points();
  }
  if (grid.toroidal > 1 && model_.parameters.nonlinear) {
    values += (state_share(model_) * batch_velocities(block) + model_.n_field()) *
              (block.n_points() + decomposition.bracket(fullest_of(grid)).n_points());
  }

  // The collision tables pass through the host, and each thread of set-up has its own matrices.
  constexpr double matrices_in_set_up = 256;
  const double order = collisions_.dense ? velocities : model_.velocity.per_species();
  const double matrices = matrices_in_set_up + (collisions_.dense ? colliding.radial.count : 0);
  return gpu_host_bytes + sizeof(Complex) * values + sizeof(double) * matrices * square(order) +
         2 * collisions_.per_theta * colliding.theta.count;
}

}  // namespace larmor
