#include <gtest/gtest.h>

#include "equation/shear/discrete_shift.hpp"
#include "equation/shear/zonal_source.hpp"
#include "testing/rig.hpp"

namespace larmor::testing {
namespace {

TEST(DiscreteShift, MovesEachModeByItsAccumulatedDrift) {
  for (const char* shear : {"GAMMA_E=4", "GAMMA_E=-4"}) {
    const Rig rig({shear, "SHEAR_METHOD=1"});
    const Model& model = rig.model;
    const Numbers h = rig.random(model.velocity.size(), 1);
    const Buffer<Complex> state = to_device(h);
    DiscreteShift shift(rig.space);
    constexpr int steps = 100;
    for (int step = 0; step < steps; ++step) shift.advance(state.data());

    Numbers expected(h.size());
    model.for_each_point([&](int /*t*/, int n, int p, int point) {
      const auto distance =
          static_cast<int>(std::lround(steps * model.time_step() * model.shearing_rate() * n));
      EXPECT_EQ(distance == 0, n == 0);
      if (p + distance < 0 || p + distance >= model.spectrum.n_radial) return;
      for (int v = 0; v < model.velocity.size(); ++v)
        expected[rig.at(v, point)] = h[rig.at(v, point + distance)];
    });
    EXPECT_EQ(to_host(state), expected);
  }
}

TEST(ZonalSource, DampsTheRunningAverageOfTheLongestZonalWave) {
  const Rig rig({"GAMMA_E=0.2", "NU_GLOBAL=10", "DELTA_T=0.1"});
  const Model& model = rig.model;
  Numbers expected = rig.random(model.velocity.size(), 2);
  const Buffer<Complex> state = to_device(expected);
  ZonalSource source(rig.space);
  Numbers weighted(expected.size());
  double total_weight = 0;
  for (int step = 1; step <= 5; ++step) {
    source.apply(state.data(), step);
    total_weight = 1 + std::exp(-0.1 / 50) * total_weight;
    for (std::size_t i = model.spectrum.n_radial / 2 + 1; i < expected.size();
         i += model.plane_size()) {
      weighted[i] = expected[i] + std::exp(-0.1 / 50) * weighted[i];
      const Number loss = 10 * 0.2 * 0.1 * weighted[i] / total_weight;
      expected[i] -= loss;
      expected[i - 2] -= std::conj(loss);
    }
  }
  EXPECT_LT(relative_error(to_host(state), expected), 1e-14);
}

}  // namespace
}  // namespace larmor::testing
