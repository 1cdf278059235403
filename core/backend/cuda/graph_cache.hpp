#pragma once

#include <cuda_runtime_api.h>

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <unordered_map>

namespace larmor {

// CUDA graphs of the series of launches that have come more than once.
class GraphCache {
 public:
  // Does what run() would put in the stream. `kinds` names its launches, and `arguments` holds all
  // else that they depend on.
  void launch(cudaStream_t stream, const std::string& kinds, const std::string& arguments,
              const std::function<void()>& run);

  bool is_empty() const { return graphs_.empty(); }

 private:
  struct Graph {
    std::string arguments;
    std::unique_ptr<CUgraphExec_st, decltype(&cudaGraphExecDestroy)> executable{
        nullptr, cudaGraphExecDestroy};
  };

  static void record(Graph& graph, cudaStream_t stream, const std::function<void()>& run);

  std::unordered_map<std::string, std::deque<Graph>> graphs_;  // by kinds, the latest used last
};

}  // namespace larmor
