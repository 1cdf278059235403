#pragma once

#include "backend/cuda/bracket_layout.hpp"

namespace larmor {

// Which step each block of the bracket's one kernel takes, and for which plane.
//
// The three steps' blocks are mixed evenly, and each step runs a few planes behind the one before.
// So what a step writes is read while it is still in the L2 cache, and never goes to memory. A
// block waits only for blocks with lower indices, and CUDA lets a block that has started go on. So
// none stalls if blocks start in order, however few run at once and whatever shares the GPU. CUDA
// does not promise that order, though its GPUs keep it and CUB's scan relies on it. Hence the limit
// in GpuBlock::wait_for.
struct BracketSchedule {
  int planes;
  int multiply_lag;  // in blocks of that step
  int gather_lag;

  struct Work {
    BracketStep step;
    int plane;  // outside [0, planes) for the blocks that have nothing to do at either end
    int part;
  };

  // For a GPU that runs so many blocks at once. A shorter lag makes blocks wait, and a longer one
  // overflows the cache; the factors are measured on an H100 and an H200.
  static LARMOR_INLINE BracketSchedule make(const BracketLayout& layout, int planes, int resident) {
    const double running = static_cast<double>(resident) / layout.blocks_per_plane();
    const auto lag = [&](BracketStep step, double behind, double margin) {
      const double wanted = 1 + margin * running;
      const double in_planes = behind + (wanted < planes ? wanted : planes);
      return 1 + static_cast<int>(layout.blocks(step) * in_planes);
    };
    const int multiply = lag(multiply_step, 0, layout.velocities == 2 ? 0.85 : 0.5);
    return {planes, multiply,
            lag(gather_step, (multiply + 1.0) / layout.blocks(multiply_step), 1.1)};
  }

  LARMOR_INLINE int blocks(const BracketLayout& layout) const {
    return (planes + 1 + gather_lag / layout.blocks(gather_step)) * layout.blocks_per_plane();
  }

  // The arguments after the first are BracketLayout::blocks(), and constants in the kernel.
  LARMOR_INLINE Work work_of(unsigned block, unsigned n_spread, unsigned n_multiply,
                             unsigned n_gather) const {
    const unsigned later = n_multiply + n_gather;
    const unsigned all = n_spread + later;
    const int cycle = block / all;
    const unsigned place = block % all;
    const unsigned spread = place * n_spread / all;
    if ((place + 1) * n_spread / all > spread)
      return {spread_step, cycle, static_cast<int>(spread)};

    const unsigned rest = place - spread;
    const unsigned multiply = rest * n_multiply / later;
    if ((rest + 1) * n_multiply / later > multiply) {
      return split(multiply_step, n_multiply, cycle * n_multiply + multiply - multiply_lag);
    }
    return split(gather_step, n_gather, cycle * n_gather + rest - multiply - gather_lag);
  }

 private:
  static LARMOR_INLINE Work split(BracketStep step, int parts, int index) {
    return {step, index < 0 ? -1 : index / parts, index % parts};
  }
};

}  // namespace larmor
