#include "problem/plasma/profile_remarks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "problem/input/conditions.hpp"
#include "problem/input/text.hpp"

namespace larmor {
namespace {

Finding about_file(std::string message) {
  return {{std::string(profile_file_name)}, std::move(message)};
}

void remark_on_absences(Plasma& plasma, const Parameters& parameters,
                        const std::vector<std::string>& absent) {
  const ExperimentScales& scales = parameters.experiment;
  const bool wants_flow = scales.mach != 0 || scales.parallel_shear != 0 ||
                          (parameters.nonlinear_flag && scales.exb_shear != 0);
  std::vector<std::string> shape;
  for (const std::string& name : absent) {
    const bool is_asymmetric = name == "zmag" || name.starts_with("shape_cos");
    if (name == "w0" && wants_flow) {
      plasma.warnings.push_back(about_file(
          "section \"w0\" is absent, so the rotation and its shear are zero; MACH_SCALE=0, "
          "GAMMA_P_SCALE=0 and GAMMA_E_SCALE=0 say that this is meant"));
    }
    if (name == "w0" || name == "z_eff" || !conditions::is_miller(parameters) ||
        (is_asymmetric && parameters.equilibrium.up_down_symmetric)) {
      continue;
    }
    if (name == "delta") {
      plasma.warnings.push_back(
          about_file("section \"delta\" is absent, so the triangularity is zero"));
    } else {
      shape.push_back(name);
    }
  }
  if (shape.empty()) return;
  plasma.notes.push_back(
      about_file("these parts of the shape are absent, and so zero: " + join(shape, ", ")));
}

void remark_on_vanishing_ions(Plasma& plasma, const RadialProfiles& profiles) {
  const int n_ions = plasma.n_species() - (plasma.adiabatic_electrons() ? 0 : 1);
  for (int i = 0; i < n_ions; ++i) {
    const SpeciesProfiles& ion = profiles.ions[i];
    if (ion.density.min() > 0 && ion.temperature.min() > 0) continue;
    plasma.warnings.push_back(about_file(
        fmt::format("this run will differ from CGYRO's, which drops the gradients of ion {0} "
                    "because its {1} is "
                    "not above 0 at every radius. Larmor has a/Ln = {2:.3g} and a/LT = {3:.3g} "
                    "(docs/differences.md)",
                    i + 1, ion.density.min() > 0 ? "temperature" : "density",
                    plasma.species[i].density_gradient, plasma.species[i].temperature_gradient)));
  }
}

}  // namespace

void remark_on_profiles(Plasma& plasma, const Parameters& parameters,
                        const RadialProfiles& profiles) {
  plasma.warnings = profiles.skipped_sections;
  remark_on_absences(plasma, parameters, profiles.absent_sections);
  remark_on_vanishing_ions(plasma, profiles);
}

}  // namespace larmor
