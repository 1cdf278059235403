#pragma once

#include "backend/cuda/bracket_layout.hpp"

// Every build has this, so that a run can be planned where there is no CUDA.
namespace larmor {

// What a GPU offers a kernel.
struct GpuLimits {
  int architecture;  // such as 90
  int shared_bytes;  // the most that one block may have, which is nearly all of a multiprocessor's
  int multiprocessors;
};

// How many blocks a multiprocessor runs at once.
int resident_blocks(const BracketLayout& layout, const GpuLimits& limits);

// Whether those blocks leave the nearest cache more than its least size. Loads wait for room there.
bool spares_the_cache(const BracketLayout& layout, const GpuLimits& limits);

// An estimate of the time for one velocity at one θ, which only compares layouts of one grid.
// Timing them instead would make a run's rounding depend on the moment at which it started.
double bracket_cost(const BracketLayout& layout, const GpuLimits& limits);

}  // namespace larmor
