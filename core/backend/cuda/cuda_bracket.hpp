#pragma once

#include "backend/cuda/bracket_compiler.hpp"
#include "backend/cuda/cuda_queue.hpp"
#include "runtime/device/state_buffer.hpp"

namespace larmor {

class CudaBracket final : public Bracket {
 public:
  CudaBracket(Device& device, CudaQueue& queue, const BracketShape& shape, const GpuLimits& limits);

  void advance(const BracketTask& task, Complex* norms) override;

 private:
  Device& device_;
  CudaQueue& queue_;
  BracketLayout layout_;
  int resident_blocks_;
  // Before the buffers, whose release finishes the work that may still use it.
  std::unique_ptr<CUlib_st, decltype(&cudaLibraryUnload)> library_{nullptr, cudaLibraryUnload};
  cudaKernel_t kernel_ = nullptr;
  StateBuffer x_twiddles_;
  StateBuffer y_twiddles_;
  StateBuffer rows_;
  Buffer<unsigned> finished_;
  Buffer<Complex> norms_;
};

}  // namespace larmor
