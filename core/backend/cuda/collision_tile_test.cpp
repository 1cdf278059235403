#include "backend/cuda/collision_tile.hpp"

#include <gtest/gtest.h>

#include <barrier>
#include <thread>

#include "backend/devices.hpp"
#include "equation/collisions/factored_step.hpp"
#include "equation/fields/field_solver.hpp"
#include "testing/rig.hpp"

// The GPU's fused collisions, with a host thread for each GPU thread, against the separate kernels.
namespace larmor::testing {
namespace {

using Shape = TileShape<64>;

struct HostTileBlock {
  int thread;
  Complex* shared;
  std::barrier<>* barrier;

  template <class Value>
  static void start_copy(void* to, const Value* from) {
    std::memcpy(to, from, sizeof(Value));
  }
  static void wait_for_copies() {}

  void sync() const { barrier->arrive_and_wait(); }

  template <class Of>
  void multiply(const double* matrix, int size, double* /*inbox*/,
                typename Of::Product& sums) const {
    const int row = thread / 4 * 2;
    for (int i = 0; row < size && i < Of::entries; ++i) {
      for (int k = 0; k < size; ++k) {
        const Complex value = shared[k * Of::pitch + Of::column_of(thread, i)];
        sums[i].plus += matrix[row * size + k] * value;
        sums[i].minus += matrix[(row + 1) * size + k] * value;
      }
    }
  }
};

class HostFusedSolver final : public FusedSolver {
 public:
  void project(const ProjectSolution& task) override {
    for_each_tile(task.solve, [&](const Tile& tile) { tile.project(task); });
  }
  void finish(const SpeciesSolve& solve) override {
    for_each_tile(solve, [](const Tile& tile) { tile.finish(); });
  }

 private:
  using Tile = CollisionTile<double, Shape, HostTileBlock>;

  template <class Work>
  static void for_each_tile(const SpeciesSolve& solve, Work work) {
    const Shape shape = Shape::of(solve.explicit_part.space);
    const Extent tiles = Shape::tiles(solve.explicit_part.space);
    std::vector<Complex> shared(shape.bytes() / sizeof(Complex) + 1, {NAN, NAN});
    std::barrier barrier(shape.threads());
    std::vector<std::jthread> threads;
    threads.reserve(shape.threads());
    for (int thread = 0; thread < shape.threads(); ++thread) {
      threads.emplace_back([&, thread] {
        const HostTileBlock block{thread, shared.data(), &barrier};
        for (int i = 0; i < tiles.x * tiles.y * tiles.z; ++i) {
          work(Tile(block, solve, {i % tiles.x, i / tiles.x % tiles.y, i / (tiles.x * tiles.y)}));
          block.sync();
        }
      });
    }
  }
};

using Keys = std::vector<std::string>;

class GpuCollisionsOnHost : public ::testing::TestWithParam<Keys> {};

TEST_P(GpuCollisionsOnHost, EqualTheSeparateKernels) {
  Keys keys{"N_THETA=3"};
  keys.insert(keys.end(), GetParam().begin(), GetParam().end());
  const Rig rig(keys);
  const Numbers h = rig.random(rig.model.velocity.size(), 1);
  const std::unique_ptr<Device> host = make_cpu_device();
  Team alone;
  const PhaseSpace space(rig.model, *host, alone);
  Registers registers(*host, 3, h.size());
  FieldSolver solver(space);
  FactoredCollisionStep step(space, CollisionTerms(rig.model), registers);
  const auto after_step = [&] {
    registers[0].upload(to_plain(h));
    solver.solve(registers.state());
    step.apply(registers, solver.fields().data());
    return to_host(registers[0]);
  };

  const Numbers expected = after_step();
  step.fuse_with(std::make_unique<HostFusedSolver>());
  EXPECT_GT(relative_error(expected, h), 1e-3);
  EXPECT_LT(relative_error(after_step(), expected), 1e-12);
}

INSTANTIATE_TEST_SUITE_P(
    Options, GpuCollisionsOnHost,
    ::testing::Values(Keys{"N_RADIAL=23"}, Keys{"COLLISION_KPERP=0", "N_FIELD=2"},
                      Keys{"COLLISION_FIELD_MODEL=0"},
                      Keys{"N_SPECIES=1", "N_FIELD=1", "N_ENERGY=2", "N_XI=4", "NU_EE=2"},
                      Keys{"N_SPECIES=4", "DENS_1=0.7", "DENS_4=0.06", "MASS_4=1.5"}));

}  // namespace
}  // namespace larmor::testing
