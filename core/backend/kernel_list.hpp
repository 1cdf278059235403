#pragma once

#include <variant>

#include "answers/diagnostics/diagnostic_kernels.hpp"
#include "equation/collisions/collision_kernels.hpp"
#include "equation/collisions/rate_kernels.hpp"
#include "equation/collisions/response_kernels.hpp"
#include "equation/fields/field_kernels.hpp"
#include "equation/linear/linear_kernels.hpp"
#include "equation/linear/mixing_kernels.hpp"
#include "equation/nonlinear/flow_kernels.hpp"
#include "equation/shear/shear_kernels.hpp"
#include "equation/state/stage_update.hpp"
#include "equation/state/state_kernels.hpp"
#include "runtime/device/ceiling_kernels.hpp"
#include "runtime/parallel/parallel_kernels.hpp"
#include "solvers/eigen/basis_kernels.hpp"
#include "solvers/eigen/inverse/band_kernels.hpp"
#include "solvers/eigen/inverse/factor_kernels.hpp"
#include "solvers/eigen/inverse/solve_kernels.hpp"
#include "solvers/eigen/line/line_kernels.hpp"
#include "solvers/stepping/step_kernels.hpp"

// Every back end compiles every kernel on this list, and no other can be launched. It is a macro
// because C++ has no other way to instantiate a template for each of a list of types.
// clang-format off
#define LARMOR_FOR_EACH_KERNEL(DO)                                                                \
  /* state */                                                                                     \
  DO(TabulateBessel) DO(FormNonadiabatic) DO(ApplyStageUpdate) DO(RecordFields)                   \
  /* fields */                                                                                    \
  DO(SumBesselFactors) DO(InvertFieldEquations) DO(SumMoments) DO(CombineMoments)                 \
  DO(SolveFields) DO(AddZonalResponse)                                                            \
  /* linear terms */                                                                              \
  DO(EvaluateLinearTerms) DO(AddProfileCurvature) DO(MixVelocities) DO(ExportPairs)               \
  /* the speed of the flow */                                                                     \
  DO(TakeLanczosStep)                                                                             \
  /* collisions as a term */                                                                      \
  DO(SumRestoringMoments) DO(AddRestoringTerms) DO(SumDenseCollisions) DO(AddDenseCollisions)     \
  /* collisions as an implicit step */                                                            \
  DO(FormCollisionSource) DO(SolveShifted) DO(ProjectOntoTerms) DO(InvertCapacitance)             \
  DO(ApplyCapacitance) DO(KeepResponses) DO(AddResponses) DO(ApplyDensePropagator)                \
  DO(SumProjections) DO(FinishCollisions)                                                         \
  /* shear */                                                                                     \
  DO(ShiftRadialModes) DO(DampZonalProfile)                                                       \
  /* diagnostics */                                                                               \
  DO(CorrelateFluxes) DO(SampleMoments)                                                           \
  /* time stepping */                                                                             \
  DO(FillDistribution) DO(LogNorms) DO(AddStageFields)                                            \
  /* the search for modes */                                                                      \
  DO(CombineDistributions) DO(AddPotential) DO(ConvertBasisVector) DO(ProjectOnBasis)             \
  DO(TotalShares) DO(AddFromBasis) DO(FactorShells) DO(SubtractResponses) DO(FactorBand)          \
  DO(SolveBand) DO(CorrectEnergies) DO(TakeShellMoments) DO(TotalMoments) DO(FinishShells)        \
  /* communication */                                                                             \
  DO(CopyBox) DO(AddParts)                                                                        \
  /* ceilings */                                                                                  \
  DO(AddInPlace) DO(MultiplyAndAdd<double>) DO(MultiplyAndAdd<float>)
// clang-format on

namespace larmor {

template <class /*Nothing*/, class... Kernels>
using PointerToOneOf = std::variant<const Kernels*...>;

#define LARMOR_AFTER_COMMA(Kernel) , Kernel
using AnyKernel = PointerToOneOf<void LARMOR_FOR_EACH_KERNEL(LARMOR_AFTER_COMMA)>;
#undef LARMOR_AFTER_COMMA

// Calls runner.run<Stored>(kernel), where Stored is the type of the kernel's state.
template <class Runner>
void run_in_its_precision(Runner& runner, AnyKernel any) {
  const auto run = [&](const auto* kernel) {
    if constexpr (requires { kernel->precision(); }) {
      if (kernel->precision() == Precision::float32) return runner.template run<float>(*kernel);
    }
    runner.template run<double>(*kernel);
  };
  std::visit(run, any);
}

}  // namespace larmor
