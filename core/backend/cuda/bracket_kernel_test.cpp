#include "backend/cuda/bracket_kernel.hpp"

#include <gtest/gtest.h>

#include <barrier>
#include <cstring>
#include <thread>

#include "backend/devices.hpp"
#include "equation/nonlinear/transform_plan.hpp"
#include "testing/plain_bracket.hpp"

// The GPU's bracket, with a host thread for each GPU thread, so that it is tested without a GPU
// too.
namespace larmor::testing {
namespace {

// Blocks run one after another, so what one waits for must have happened.
struct HostBlock {
  unsigned thread;
  void* shared;
  std::barrier<>* barrier;

  template <class Stored>
  using Lane = OneLaneOf<Stored>;

  void sync() const { barrier->arrive_and_wait(); }
  void announce(unsigned* counter) const {
    if (thread == 0) ++*counter;
  }
  static void wait_for(const unsigned* counter, unsigned count, unsigned* /*stalled*/) {
    EXPECT_EQ(*counter, count);
  }

  template <class Value>
  static Value read_constant(const Value* address) {
    return *address;
  }
  template <class Value>
  static Value read_last(const Value* address) {
    return *address;
  }

  // All ones is a NaN in either precision.
  static void discard(void* line) { std::memset(line, 0xff, BracketLayout::cache_line_bytes); }
};

template <class Config>
void run_blocks(const BracketArguments& in) {
  constexpr BracketLayout layout = Config::layout();
  std::vector<Complex> shared(layout.shared_bytes() / sizeof(Complex) + 1, {NAN, NAN});
  std::barrier barrier(layout.threads);
  std::vector<std::jthread> workers;
  for (unsigned thread = 0; thread < layout.threads; ++thread) {
    workers.emplace_back([&, thread] {
      const HostBlock block{thread, shared.data(), &barrier};
      for (int index = 0; index < in.schedule.blocks(layout); ++index) {
        BracketKernel<Config, HostBlock>::run(block, index, in);
        block.sync();
      }
    });
  }
}

template <class Config>
double error_of() {
  constexpr BracketLayout layout = Config::layout();
  const Rig rig({"N_RADIAL=" + std::to_string(layout.n_radial),
                 "N_TOROIDAL=" + std::to_string(layout.n_toroidal),
                 "N_FIELD=" + std::to_string(layout.n_field), "N_THETA=3", "N_ENERGY=1", "N_XI=2"});
  const Numbers h = rig.random(rig.model.velocity.size(), 1);
  const Numbers fields = rig.random(layout.n_field, 2);

  const std::unique_ptr<Device> host = make_cpu_device();
  Team alone;
  const PhaseSpace space(rig.model, *host, alone);
  const auto stored = [&](const std::vector<Complex>& values) {
    constexpr bool single = std::is_same_v<typename Config::Real, float>;
    StateBuffer buffer(*host, single ? Precision::float32 : Precision::float64, values.size());
    buffer.upload(values);
    return buffer;
  };
  const auto twiddles = [&](const SharedAxis& axis) {
    return stored(TransformPlan{{axis.radices, axis.radices + axis.passes}}.twiddles());
  };
  const int planes = space.view().n_pairs * space.view().n_theta * layout.planes_per_pair();
  const StateBuffer state = stored(to_plain(h));
  const std::vector<Complex> potentials = to_plain(fields);
  const StateBuffer x_twiddles = twiddles(layout.x);
  const StateBuffer y_twiddles = twiddles(layout.y);
  const StateBuffer rows = stored(std::vector<Complex>(planes * layout.plane_size(), {NAN, NAN}));
  std::vector<unsigned> finished(planes * BracketArguments::counters_per_plane);

  run_blocks<Config>(
      {bare_bracket_task(space.view(), state.data(), potentials.data(), state.data()),
       BracketSchedule::make(layout, planes, 1), x_twiddles.data(), y_twiddles.data(), rows.data(),
       finished.data(), nullptr, nullptr});
  return relative_error(to_host(state), convolved_bracket(rig, h, rig.potential(fields)));
}

struct OddSizesAndRaggedBlocks {
  using Real = double;
  static constexpr BracketLayout layout() {
    return {15, 5, 3, 1, {2, {3, 8}, 1, 8}, {2, {7, 2}, 5, 8}, 7, 40};
  }
};

struct ThreePassesAndPadding {
  using Real = double;
  static constexpr BracketLayout layout() {
    return {60, 12, 2, 1, {3, {4, 3, 8}, 1, 8}, {3, {3, 3, 4}, 2, 8}, 2, 18};
  }
};

struct TwelvesAndFiveModesAtOnce {
  using Real = double;
  static constexpr BracketLayout layout() {
    return {40, 3, 1, 1, {2, {6, 12}, 1, 8}, {2, {2, 4}, 8, 8}, 2, 16};
  }
};

struct SinglePrecisionAndDiscardedLines {
  using Real = float;
  static constexpr BracketLayout layout() {
    return {16, 3, 2, 1, {2, {3, 8}, 1, 16}, {2, {2, 4}, 16, 16}, 2, 32};
  }
};

struct FewerGapsAndThreeLines {
  using Real = double;
  static constexpr BracketLayout layout() {
    return {62, 4, 2, 1, {3, {3, 4, 8}, 1, 8, 2}, {2, {2, 5}, 8, 8}, 3, 16};
  }
};

struct HalfLinesOfColumns {
  using Real = double;
  static constexpr BracketLayout layout() {
    return {26, 5, 2, 1, {2, {5, 8}, 1, 8}, {2, {4, 4}, 4, 8}, 1, 16};
  }
};

template <class Config>
struct OneVelocity : Config {
  static constexpr BracketLayout layout() {
    BracketLayout halved = Config::layout();
    halved.velocities = 1;
    return halved;
  }
};

TEST(GpuBracketOnHost, PlanesOfOneVelocity) {
  EXPECT_LT(error_of<OneVelocity<OddSizesAndRaggedBlocks>>(), 1e-13);
  EXPECT_LT(error_of<OneVelocity<ThreePassesAndPadding>>(), 1e-13);
  EXPECT_LT(error_of<OneVelocity<TwelvesAndFiveModesAtOnce>>(), 1e-13);
  EXPECT_LT(error_of<OneVelocity<FewerGapsAndThreeLines>>(), 1e-13);
  EXPECT_LT(error_of<OneVelocity<HalfLinesOfColumns>>(), 1e-13);
  EXPECT_LT(error_of<OneVelocity<SinglePrecisionAndDiscardedLines>>(), 1e-6);
}

TEST(GpuBracketOnHost, OddSizesAndRaggedBlocks) {
  EXPECT_LT(error_of<OddSizesAndRaggedBlocks>(), 1e-13);
}

TEST(GpuBracketOnHost, ThreePassesAndPadding) {
  EXPECT_LT(error_of<ThreePassesAndPadding>(), 1e-13);
}

TEST(GpuBracketOnHost, FewerGapsAndThreeLines) {
  EXPECT_LT(error_of<FewerGapsAndThreeLines>(), 1e-13);
}

TEST(GpuBracketOnHost, TwelvesAndFiveModesAtOnce) {
  static_assert(TwelvesAndFiveModesAtOnce::layout().updated_together() == 5);
  EXPECT_LT(error_of<TwelvesAndFiveModesAtOnce>(), 1e-13);
}

TEST(GpuBracketOnHost, SinglePrecisionAndDiscardedLines) {
  EXPECT_LT(error_of<SinglePrecisionAndDiscardedLines>(), 1e-6);
}

}  // namespace
}  // namespace larmor::testing
