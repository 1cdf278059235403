#include "testing/rig.hpp"

#include <cstdlib>
#include <random>

#include "backend/devices.hpp"
#include "problem/input/deck.hpp"
#include "runtime/support/math.hpp"

namespace larmor::testing {

Numbers from_plain(const std::vector<Complex>& plain) {
  Numbers values;
  for (const Complex& value : plain) values.emplace_back(value.re, value.im);
  return values;
}

std::unique_ptr<Device> new_test_device() {
  const char* name = std::getenv("LARMOR_TEST_BACKEND");
  return choose_device(name == nullptr ? "cpu" : name).device;
}

Device& test_device() {
  static Device* const device = new_test_device().release();
  return *device;
}

Model model_of(std::string_view deck, const std::vector<std::string>& keys) {
  const Parameters parameters = parse_deck(deck, keys).parameters;
  return {parameters, make_plasma(parameters)};
}

Model make_model(const std::vector<std::string>& keys) {
  return model_of(
      "N_ENERGY=3\nN_XI=6\nN_THETA=7\nN_RADIAL=11\nN_TOROIDAL=3\nBOX_SIZE=2\nKY=0.21\n"
      "NONLINEAR_FLAG=1\nN_FIELD=3\nBETAE_UNIT=0.004\nDELTA_T=0.01\nNU_EE=0.4\n"
      "Q=1.7\nS=0.8\nKAPPA=1.4\nDELTA=0.15\nSHIFT=-0.1\nSHAPE_COS1=0.03\nN_SPECIES=3\n"
      "Z_1=1\nMASS_1=1\nDENS_1=0.76\nTEMP_1=1.2\nDLNNDR_1=0.9\nDLNTDR_1=2.6\n"
      "Z_2=-1\nMASS_2=0.0025\nDENS_2=1\nTEMP_2=1\nDLNNDR_2=0.9\nDLNTDR_2=3.1\n"
      "Z_3=6\nMASS_3=6\nDENS_3=0.04\nTEMP_3=0.9\nDLNNDR_3=0.9\nDLNTDR_3=1.7\n",
      keys);
}

Numbers Rig::random(int slices, unsigned seed) const {
  Numbers values = random_numbers(space.per_point(slices), seed);
  model.for_each_point([&](int /*t*/, int n, int p, int point) {
    for (int i = 0; i < slices && model.spectrum.is_unused(n, p); ++i) values[at(i, point)] = 0;
  });
  return values;
}

double Rig::field_factor(int field, VelocityIndex v, int theta, int n, int p) const {
  const double argument = std::abs(model.scaled_wavenumber(theta, n, p) * model.gyroradius(v));
  const double ring = std::cyl_bessel_j(0, argument);
  if (field < 2) return field == 0 ? ring : -model.parallel_speed(v) * ring;
  const Species& species = model.plasma.species[v.species];
  const double perpendicular =
      model.velocity.energy[v.energy] * (1 - square(model.velocity.xi[v.pitch]));
  return perpendicular * species.temperature / (species.charge * model.line.points[theta].field) *
         (ring + std::cyl_bessel_j(2, argument));
}

Numbers Rig::potential(const Numbers& fields) const {
  Numbers chi(space.state_size());
  for (int v = 0; v < model.velocity.size(); ++v) {
    model.for_each_point([&](int t, int n, int p, int point) {
      for (int f = 0; f < model.n_field(); ++f) {
        if (fields[at(f, point)] == 0.0) continue;
        chi[at(v, point)] +=
            field_factor(f, model.velocity.unpack(v), t, n, p) * fields[at(f, point)];
      }
    });
  }
  return chi;
}

Numbers Rig::nonadiabatic(const Numbers& h, const Numbers& fields) const {
  Numbers result = potential(fields);
  for (std::size_t i = 0; i < h.size(); ++i) {
    const int velocity = static_cast<int>(i / model.n_points());
    const Species& species = model.plasma.species[model.velocity.unpack(velocity).species];
    result[i] = h[i] + species.charge / species.temperature * result[i];
  }
  return result;
}

Numbers random_numbers(std::size_t count, unsigned seed) {
  std::mt19937 engine(seed);
  std::uniform_real_distribution<double> uniform(-1, 1);
  Numbers values(count);
  for (Number& value : values) value = {uniform(engine), uniform(engine)};
  return values;
}

std::vector<Complex> to_plain(const Numbers& values) {
  std::vector<Complex> plain;
  for (const Number& value : values) plain.push_back({value.real(), value.imag()});
  return plain;
}

Buffer<Complex> to_device(const Numbers& values) { return {test_device(), to_plain(values)}; }

Numbers to_host(const Buffer<Complex>& buffer) { return from_plain(buffer.download()); }
Numbers to_host(const StateBuffer& buffer) { return from_plain(buffer.download(buffer.size())); }

double relative_error(const Numbers& actual, const Numbers& expected) {
  double difference = 0;
  double size = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    difference += std::norm(actual.at(i) - expected[i]);
    size += std::norm(expected[i]);
  }
  return std::sqrt(difference / size);
}

}  // namespace larmor::testing
