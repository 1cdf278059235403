#pragma once

#include <typeindex>
#include <unordered_map>

#include "answers/diagnostics/diagnostic_kernels.hpp"
#include "equation/collisions/collision_kernels.hpp"
#include "equation/collisions/response_kernels.hpp"
#include "equation/fields/field_kernels.hpp"
#include "equation/linear/linear_kernels.hpp"
#include "equation/linear/mixing_kernels.hpp"
#include "equation/shear/shear_kernels.hpp"
#include "equation/state/stage_update.hpp"
#include "runtime/device/ceiling_kernels.hpp"
#include "runtime/parallel/parallel_kernels.hpp"
#include "solvers/stepping/step_kernels.hpp"

namespace larmor {

template <class Backend, class Kernel>
void run_in_its_precision(Backend& backend, const Kernel& kernel) {
  if constexpr (requires { kernel.precision(); }) {
    if (kernel.precision() == Precision::float32) return backend.template run<float>(kernel);
  }
  backend.template run<double>(kernel);
}

// For each kernel type, a function that calls backend.run<Stored>(kernel).
template <class Backend, class... Kernels>
auto make_launchers() {
  using Launcher = void (*)(Backend&, const void*);
  return std::unordered_map<std::type_index, Launcher>{
      {typeid(Kernels), [](Backend& backend, const void* kernel) {
         run_in_its_precision(backend, *static_cast<const Kernels*>(kernel));
       }}...};
}

// Every back end compiles every kernel on this list.
template <class Backend>
void launch_listed(Backend& backend, std::type_index type, const void* kernel) {
  static const auto launchers =
      make_launchers<Backend,
                     // fields
                     TabulateBessel, SumBesselFactors, InvertFieldEquations, SumMoments,
                     CombineMoments, SolveFields, AddZonalResponse, FormNonadiabatic,
                     // explicit step
                     FillDistribution, EvaluateLinearTerms, AddProfileCurvature, MixVelocities,
                     ExportPairs, ApplyStageUpdate, RecordFields, LogNorms,
                     // implicit step
                     FormCollisionSource, SolveShifted, ProjectOntoTerms, InvertCapacitance,
                     ApplyCapacitance, KeepResponses, AddResponses, ApplyDensePropagator,
                     FinishCollisions,
                     // communication
                     CopyBox, AddParts,
                     // shear
                     ShiftRadialModes, DampZonalProfile,
                     // ceilings
                     AddInPlace, MultiplyAndAdd<double>, MultiplyAndAdd<float>,
                     // diagnostics
                     CorrelateFluxes, SampleMoments>();
  launchers.at(type)(backend, kernel);
}

}  // namespace larmor
