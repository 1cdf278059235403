#include "equation/nonlinear/orbit_meter.hpp"

#include <gtest/gtest.h>

#include "equation/nonlinear/flow_meter.hpp"
#include "runtime/support/complex_algebra.hpp"
#include "testing/rig.hpp"

namespace larmor::testing {
namespace {

const std::vector<std::string> grid = {"N_RADIAL=8", "N_TOROIDAL=3", "N_THETA=8", "N_FIELD=1"};

// φ = 2a·cos x at these θ.
Buffer<Complex> zonal_flow(const Rig& rig, double amplitude, Interval theta) {
  Numbers fields(rig.space.per_point(1));
  for (int t = theta.first; t < theta.end(); ++t) {
    for (const int p : {3, 5}) fields[rig.model.point(t, 0, p)] = amplitude;
  }
  return to_device(fields);
}

// From the whole matrix of the highest toroidal mode, which a zonal flow couples to no other.
double exact_rate(const Rig& rig, double amplitude, Interval theta) {
  const Model& model = rig.model;
  const PhaseSpace tracer = PhaseSpace::fastest_guiding_centres(rig.space);
  LinearTerms terms(tracer,
                    {.streaming = true, .drifts = true, .shear = true, .dissipation = false});
  const Buffer<Complex> nothing = to_device(Numbers(tracer.per_point(3)));
  const Buffer<Complex> slopes = to_device(Numbers(tracer.state_size()));
  constexpr int n = 2;
  constexpr int modes = 8;
  const int size = 2 * model.n_theta() * modes;
  const auto place = [&](int i) {
    return rig.at(i / modes / model.n_theta(),
                  model.point(i / modes % model.n_theta(), n, i % modes));
  };
  const double advection = BracketStrength(model).general * n * amplitude;

  Numbers matrix(static_cast<std::size_t>(size) * size);
  for (int j = 0; j < size; ++j) {
    Numbers unit(tracer.state_size());
    unit[place(j)] = 1;
    const Buffer<Complex> h = to_device(unit);
    terms.evaluate({h.data(), nothing.data(), nothing.data(), nullptr}, {0, 1}, slopes.data());
    const Numbers column = to_host(slopes);
    for (int i = 0; i < size; ++i) matrix[i * size + j] = column[place(i)];
    if (!theta.contains(j / modes % model.n_theta())) continue;
    if (j % modes > 0) matrix[(j - 1) * size + j] -= advection;
    if (j % modes < modes - 1) matrix[(j + 1) * size + j] += advection;
  }
  double largest = 0;
  for (const Number& eigenvalue : eigenvalues_of(size, matrix)) {
    EXPECT_NEAR(eigenvalue.real(), 0, 1e-8);
    largest = std::max(largest, std::abs(eigenvalue));
  }
  return largest;
}

TEST(OrbitMeter, FindsTheLargestEigenvalueAtRestAndInAFlow) {
  const Rig rig(grid);
  OrbitMeter meter(rig.space, 3);
  const double as_fast = meter.rate_at_rest() / std::abs(4 * BracketStrength(rig.model).general);
  for (const double amplitude : {0.0, as_fast, 5 * as_fast}) {
    for (const Interval theta : {Interval{0, 8}, Interval{3, 2}}) {
      const double exact = exact_rate(rig, amplitude, theta);
      const double measured = meter.rate(zonal_flow(rig, amplitude, theta).data());
      EXPECT_LE(measured, exact * (1 + 1e-10));
      EXPECT_GE(measured, exact * 0.96);
    }
  }
}

TEST(OrbitMeter, AddsLittleOfAFlowThatParticlesSoonLeave) {
  const Rig rig(grid);
  OrbitMeter meter(rig.space, 3);
  const double at_rest = meter.rate_at_rest();
  const double amplitude = at_rest / std::abs(4 * BracketStrength(rig.model).general);
  const Buffer<Complex> narrow = zonal_flow(rig, amplitude, {4, 1});
  const double sum = at_rest + FlowMeter(rig.space, 3).rates(narrow, 0)[4];
  EXPECT_LT(meter.rate(narrow.data()), 0.8 * sum);
  EXPECT_GT(meter.rate(zonal_flow(rig, amplitude, {0, 8}).data()), 0.9 * sum);
}

}  // namespace
}  // namespace larmor::testing
