#include "equation/nonlinear/bracket.hpp"

#include <gtest/gtest.h>

#include "testing/plain_bracket.hpp"

namespace larmor::testing {
namespace {

std::vector<std::string> grid_of(int n_radial, int n_toroidal) {
  return {"N_RADIAL=" + std::to_string(n_radial), "N_TOROIDAL=" + std::to_string(n_toroidal),
          "N_THETA=3", "N_ENERGY=1", "N_XI=2"};
}

std::unique_ptr<Bracket> bracket_for(const PhaseSpaceView& view) {
  return make_bracket(test_device(),
                      {view.n_radial, view.n_toroidal, view.n_theta, view.n_field, view.n_pairs});
}

Numbers fast_bracket(const Rig& rig, const Numbers& h, const Numbers& fields) {
  const Buffer<Complex> input = to_device(h);
  const Buffer<Complex> potentials = to_device(fields);

  const Buffer<Complex> out = to_device(Numbers(h.size(), NAN));
  bracket_for(rig.space.view())
      ->advance(bare_bracket_task(rig.space.view(), input.data(), potentials.data(), out.data()),
                nullptr);
  return to_host(out);
}

class BracketSizes : public ::testing::TestWithParam<std::pair<int, int>> {};

TEST_P(BracketSizes, EqualsADirectConvolution) {
  const Rig rig(grid_of(GetParam().first, GetParam().second));
  const Numbers h = rig.random(rig.model.velocity.size(), 1);
  const Numbers fields = rig.random(3, 2);
  EXPECT_LT(relative_error(fast_bracket(rig, h, fields),
                           convolved_bracket(rig, h, rig.potential(fields))),
            1e-13);
}

// Even, odd and prime sizes, and long ones that need three or four passes.
INSTANTIATE_TEST_SUITE_P(Grids, BracketSizes,
                         ::testing::Values(std::pair(2, 3), std::pair(4, 2), std::pair(15, 5),
                                           std::pair(16, 8), std::pair(23, 7), std::pair(37, 10),
                                           std::pair(180, 3), std::pair(6, 46), std::pair(512, 2),
                                           std::pair(48, 12), std::pair(64, 16), std::pair(78, 20),
                                           std::pair(4, 192), std::pair(1344, 2), std::pair(8, 14),
                                           std::pair(24, 24), std::pair(96, 6), std::pair(10, 32)));

class BracketOfLargePlanes : public ::testing::TestWithParam<std::pair<int, int>> {};

TEST_P(BracketOfLargePlanes, EqualsADirectConvolutionWithAFewModesOfTheFields) {
  std::vector<std::string> keys = grid_of(GetParam().first, GetParam().second);
  keys.insert(keys.end(), {"N_SPECIES=2", "DENS_1=1", "KY=0.02", "BOX_SIZE=8"});
  const Rig rig(keys);
  const Numbers h = rig.random(rig.model.velocity.size(), 1);
  Numbers fields = rig.random(3, 2);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (i % (rig.model.plane_size() - 1) % (rig.model.plane_size() / 2 - 7) != 5) fields[i] = 0;
  }
  EXPECT_LT(relative_error(fast_bracket(rig, h, fields),
                           convolved_bracket(rig, h, rig.potential(fields))),
            1e-13);
}

// On an H100 these take fewer gaps, the largest radices, and planes of one velocity within the
// cache and beyond it.
INSTANTIATE_TEST_SUITE_P(Grids, BracketOfLargePlanes,
                         ::testing::Values(std::pair(480, 48), std::pair(256, 90),
                                           std::pair(400, 100), std::pair(768, 128),
                                           std::pair(1000, 190)));

// The bracket only moves h²/2 and hχ between modes, and dealiasing keeps that exact.
TEST(Bracket, ConservesFreeEnergyAndFieldEnergy) {
  const Rig rig(grid_of(16, 6));
  Numbers h = rig.random(rig.model.velocity.size(), 3);
  Numbers fields = rig.random(3, 4);
  for (Numbers* values : {&h, &fields}) {
    for (std::size_t plane = 0; plane < values->size(); plane += rig.model.plane_size()) {
      for (int p = 1; p < 8; ++p) (*values)[plane + p] = std::conj((*values)[plane + 16 - p]);
    }
  }
  const Numbers bracket = fast_bracket(rig, h, fields);
  for (const Numbers& partner : {h, rig.potential(fields)}) {
    double change = 0;
    double scale = 0;
    for (std::size_t i = 0; i < h.size(); ++i) {
      const double multiplicity = i % rig.model.plane_size() < 16 ? 1 : 2;
      change += multiplicity * (std::conj(partner[i]) * bracket[i]).real();
      scale += std::abs(partner[i] * bracket[i]);
    }
    EXPECT_LT(std::abs(change), 1e-14 * scale);
  }
}

TEST(Bracket, UpdatesABatchInPlaceAndMeasuresIt) {
  const Rig rig(grid_of(9, 4));
  const Numbers h = rig.random(rig.model.velocity.size(), 5);
  const Numbers fields = rig.random(3, 6);
  const Numbers linear = rig.random(4, 7);
  const Numbers bracket = convolved_bracket(rig, h, rig.potential(fields));
  Numbers expected = h;
  Number expected_norms = 0;
  for (std::size_t i = 0; i < linear.size(); ++i) {
    const std::size_t place = rig.at(2, 0) + i;
    const Number slope = linear[i] + (i % rig.model.plane_size() < 9 ? 0.1 : 0.3) * bracket[place];
    expected[place] = 2.0 * h[place] + 0.5 * slope;
    expected_norms += Number(std::abs(h[place] - slope), std::abs(expected[place]));
  }

  const Buffer<Complex> state = to_device(h);
  const Buffer<Complex> potentials = to_device(fields);
  const Buffer<Complex> slopes = to_device(linear);
  const Buffer<Complex> norms(test_device(), 1);
  const StageUpdate update{1, 1, true, {state.data()}, {state.data()}, {{0.5, {2}}, {-1, {1}}}};
  bracket_for(rig.space.view())
      ->advance({rig.space.view(), state.data(), potentials.data(), 1, 2, 0, 3, slopes.data(), 0.3,
                 0.1, update},
                norms.data());
  EXPECT_LT(relative_error(to_host(state), expected), 1e-13);
  EXPECT_LT(relative_error(to_host(norms), {expected_norms}), 1e-13);
}

}  // namespace
}  // namespace larmor::testing
