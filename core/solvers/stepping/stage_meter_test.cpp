#include "solvers/stepping/stage_meter.hpp"

#include <gtest/gtest.h>

#include "testing/rig.hpp"

namespace larmor::testing {
namespace {

// What the meter finds in a step of fields whose values each follow y′ = λ·y, where z = λ·Δt.
double phase_found(const Rig& rig, const Tableau& method, const Numbers& start, const Numbers& z) {
  StageMeter meter(rig.space);
  Numbers fields = start;
  for (int stage = 0; stage <= StageMeter::last_stage; ++stage) {
    for (std::size_t i = 0; stage > 0 && i < start.size(); ++i)
      fields[i] = start[i] + method.stages[stage - 1].back() * z[i] * fields[i];
    meter.record(method, stage, to_device(fields).data());
  }
  return meter.phase_per_step();
}

TEST(StageMeter, FindsAWeakFastWaveAmongSlowOnesInAnyField) {
  const Rig rig({"N_FIELD=2"});
  const int corner = rig.model.point(1, rig.model.spectrum.n_toroidal - 1, 0);
  for (const Tableau& method : {tableau_of(Integrator::rk4), five_stage_tableau()}) {
    for (int field = 0; field < 2; ++field) {
      Numbers start = rig.random(2, 1);
      Numbers z(start.size(), {0, 0.02});
      EXPECT_NEAR(phase_found(rig, method, start, z), 0.02, 1e-4);
      start[rig.at(field, corner)] = 0.1;
      z[rig.at(field, corner)] = {0, 4};
      EXPECT_NEAR(phase_found(rig, method, start, z), 4, 0.1);
    }
  }
}

TEST(StageMeter, TakesNeitherRoundingNorAnEmptyStateForAWave) {
  const Rig rig({"N_FIELD=1"});
  const Numbers z(rig.space.per_point(1), {0, 1});
  EXPECT_EQ(phase_found(rig, five_stage_tableau(), Numbers(z.size()), z), 0);

  StageMeter meter(rig.space);
  for (int stage = 0; stage <= StageMeter::last_stage; ++stage) {
    Numbers fields = rig.random(1, 9);
    const Numbers noise = random_numbers(fields.size(), stage);
    for (std::size_t i = 0; i < fields.size(); ++i) fields[i] *= 1.0 + 1e-7 * noise[i];
    meter.record(five_stage_tableau(), stage, to_device(fields).data());
  }
  EXPECT_LT(meter.phase_per_step(), 1);
}

}  // namespace
}  // namespace larmor::testing
