#pragma once

#include <complex>
#include <string>
#include <vector>

#include "equation/state/phase_space.hpp"

namespace larmor::testing {

using Number = std::complex<double>;
using Numbers = std::vector<Number>;

// The back end that LARMOR_TEST_BACKEND names, or the CPU.
std::unique_ptr<Device> new_test_device();
Device& test_device();

Model model_of(std::string_view deck, const std::vector<std::string>& keys);

// A small, shaped, three-species plasma with odd sizes, and these keys on top.
Model make_model(const std::vector<std::string>& keys);

struct Rig {
  explicit Rig(const std::vector<std::string>& keys) : model(make_model(keys)) {}

  // The entry of a distribution, or of any array with a value for each point.
  std::size_t at(int slice, int point) const { return space.per_point(slice) + point; }

  // Random, but zero in the unused zonal modes, as every state is.
  Numbers random(int slices, unsigned seed) const;

  // j_f(v), straight from its definition: χ = Σ j_f·field_f.
  double field_factor(int field, VelocityIndex v, int theta, int n, int p) const;

  // χ for every velocity, and H = h + (z/T)χ.
  Numbers potential(const Numbers& fields) const;
  Numbers nonadiabatic(const Numbers& h, const Numbers& fields) const;

  Model model;
  Team team;
  PhaseSpace space{model, test_device(), team};
};

Numbers random_numbers(std::size_t count, unsigned seed);
std::vector<Complex> to_plain(const Numbers& values);
Numbers from_plain(const std::vector<Complex>& plain);
Buffer<Complex> to_device(const Numbers& values);
Numbers to_host(const Buffer<Complex>& buffer);
Numbers to_host(const StateBuffer& buffer);

// ‖actual − expected‖/‖expected‖, which is NaN if either has one.
double relative_error(const Numbers& actual, const Numbers& expected);

}  // namespace larmor::testing
