#include "backend/cuda/graph_cache.hpp"

#include <algorithm>

#include "backend/cuda/cuda_check.hpp"

namespace larmor {
namespace {

// The registers and the past fields go round in at most six steps. Adaptive sub-steps have ever new
// arguments, which take the place of those that have gone unused for longest.
constexpr std::size_t most_of_a_kind = 48;
constexpr std::size_t most_kinds = 64;

}  // namespace

void GraphCache::launch(cudaStream_t stream, const std::string& kinds, const std::string& arguments,
                        const std::function<void()>& run) {
  if (graphs_.size() > most_kinds) graphs_.clear();
  const auto [entry, is_new] = graphs_.try_emplace(kinds);
  if (is_new) return run();

  std::deque<Graph>& graphs = entry->second;
  const auto found = std::ranges::find(graphs, arguments, &Graph::arguments);
  if (found == graphs.end()) {
    Graph graph;
    if (graphs.size() == most_of_a_kind) {
      graph = std::move(graphs.front());
      graphs.pop_front();
    }
    record(graph, stream, run);
    graph.arguments = arguments;
    graphs.push_back(std::move(graph));
  } else {
    std::rotate(found, found + 1, graphs.end());
  }
  check_cuda(cudaGraphLaunch(graphs.back().executable.get(), stream), "launching a graph");
}

void GraphCache::record(Graph& graph, cudaStream_t stream, const std::function<void()>& run) {
  const char* doing = "making a graph";
  check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed), doing);
  run();
  cudaGraph_t captured = nullptr;
  check_cuda(cudaStreamEndCapture(stream, &captured), doing);
  const std::unique_ptr<CUgraph_st, decltype(&cudaGraphDestroy)> owner(captured, cudaGraphDestroy);

  // Updating is much cheaper, but cuBLAS may have chosen other kernels.
  if (cudaGraphExecUpdateResultInfo why{}; graph.executable) {
    if (cudaGraphExecUpdate(graph.executable.get(), captured, &why) == cudaSuccess) return;
    cudaGetLastError();
  }
  cudaGraphExec_t executable = nullptr;
  check_cuda(cudaGraphInstantiate(&executable, captured), doing);
  graph.executable.reset(executable);
}

}  // namespace larmor
