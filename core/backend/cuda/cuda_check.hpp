#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <string>

#include "runtime/support/error.hpp"

namespace larmor {

inline void check_cuda(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // so that a later check does not report it again
  throw ResourceError(std::string("CUDA failed while ") + doing + ": " +
                      cudaGetErrorString(status));
}

using OwnedStream = std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)>;

inline OwnedStream create_stream() {
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  return {stream, cudaStreamDestroy};
}

}  // namespace larmor
