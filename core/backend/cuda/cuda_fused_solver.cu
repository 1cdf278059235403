#include "backend/cuda/collision_tile.hpp"
#include "backend/cuda/cuda_check.hpp"
#include "backend/cuda/cuda_launch.hpp"
#include "backend/cuda/tile_block.hpp"

namespace larmor {
namespace {

// As many as leave each thread the registers that it needs.
template <class Shape>
constexpr int most_threads = Shape::points > 32 ? 384 : 512;

template <class Stored, class Shape, class Task>
__global__ void __launch_bounds__(most_threads<Shape>) run_tile(const __grid_constant__ Task task) {
  extern __shared__ Complex tile_memory[];
  using Tile = CollisionTile<Stored, Shape, TileBlock>;
  const TileBlock block{static_cast<int>(threadIdx.x), tile_memory};
  const Extent tile{static_cast<int>(blockIdx.x), static_cast<int>(blockIdx.y),
                    static_cast<int>(blockIdx.z)};
  if constexpr (std::is_same_v<Task, ProjectSolution>) {
    Tile(block, task.solve, tile).project(task);
  } else {
    Tile(block, task, tile).finish();
  }
}

template <class Stored, class Shape, class Task>
struct RunTiles {
  Task task;
  Shape shape;
  Extent tiles;

  void operator()(cudaStream_t stream) const {
    run_tile<Stored, Shape, Task>
        <<<dim3(tiles.x, tiles.y, tiles.z), shape.threads(), shape.bytes(), stream>>>(task);
    check_cuda(cudaGetLastError(), "launching the collisions");
  }
};

template <class Shape>
class CudaFusedSolver final : public FusedSolver {
 public:
  static bool fits(const PhaseSpaceView& space, int shared_bytes) {
    const Shape shape = Shape::of(space);
    return shape.threads() <= most_threads<Shape> && shape.bytes() <= shared_bytes;
  }

  CudaFusedSolver(CudaQueue& queue, int shared_bytes) : queue_(queue) {
    const auto allow = [&](auto kernel) {
      check_cuda(
          cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes),
          "loading the collisions' kernel");
    };
    allow(run_tile<double, Shape, ProjectSolution>);
    allow(run_tile<double, Shape, SpeciesSolve>);
    allow(run_tile<float, Shape, ProjectSolution>);
    allow(run_tile<float, Shape, SpeciesSolve>);
  }

  void project(const ProjectSolution& task) override { push(task, task.solve.explicit_part); }
  void finish(const SpeciesSolve& solve) override { push(solve, solve.explicit_part); }

 private:
  template <class Task>
  void push(const Task& task, const FormNonadiabatic& state) {
    const Shape shape = Shape::of(state.space);
    with_stored_type(state.precision(), [&]<class Stored>(Stored) {
      queue_.push(RunTiles<Stored, Shape, Task>{task, shape, Shape::tiles(state.space)});
    });
  }

  CudaQueue& queue_;
};

}  // namespace

std::unique_ptr<FusedSolver> make_gpu_fused_solver(CudaQueue& queue, const PhaseSpaceView& space,
                                                   int shared_bytes) {
  // So few points take MultiplyNarrow, and can go in a convoy.
  if (2 * space.row_start(1, 0) <= MultiplyNarrow::most_columns) return nullptr;
  using Wide = CudaFusedSolver<TileShape<64>>;
  using Narrow = CudaFusedSolver<TileShape<32>>;
  // Two narrow tiles on a multiprocessor hide each other's waits. If only one fits, a wide one is
  // better, since it reads the matrices half as often.
  const bool narrow_fits_twice =
      2 * TileShape<32>::of(space).threads() <= most_threads<TileShape<32>>;
  if (!narrow_fits_twice && Wide::fits(space, shared_bytes)) {
    return std::make_unique<Wide>(queue, shared_bytes);
  }
  if (Narrow::fits(space, shared_bytes)) return std::make_unique<Narrow>(queue, shared_bytes);
  return nullptr;
}

}  // namespace larmor
