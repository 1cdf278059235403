#include "backend/cuda/bracket_compiler.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nvrtc.h>

#include <algorithm>
#include <memory>
#include <string>

#include "kernel_headers.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/memo.hpp"

namespace larmor {
namespace {

std::string source_of(const SharedAxis& axis) {
  return fmt::format("{{{}, {{{}}}, {}, {}, {}}}", axis.passes, fmt::join(axis.radices, ", "),
                     axis.columns, axis.per_line, axis.butterflies_per_gap);
}

std::string source_of(const BracketLayout& layout, const GpuLimits& limits) {
  return fmt::format(
      R"(#include "backend/cuda/bracket_kernel.hpp"
#include "backend/cuda/gpu_block.hpp"
using namespace larmor;
struct Config {{
  using Real = {};
  static __device__ constexpr BracketLayout layout() {{ return {{{}, {}, {}, {}, {}, {}, {}, {}, {}}}; }}
}};
extern "C" __global__ void __launch_bounds__(Config::layout().threads, {})
{}(const __grid_constant__ BracketArguments in) {{
  extern __shared__ Complex memory[];
  BracketKernel<Config, GpuBlock>::run(GpuBlock{{threadIdx.x, memory}}, blockIdx.x, in);
}}
)",
      layout.is_single() ? "float" : "double", layout.n_radial, layout.n_toroidal, layout.n_field,
      layout.most_sources, source_of(layout.x), source_of(layout.y), layout.lines, layout.threads,
      layout.velocities, resident_blocks(layout, limits), bracket_kernel_name);
}

void check(nvrtcResult result) {
  if (result != NVRTC_SUCCESS)
    throw ResourceError(std::string("NVRTC: ") + nvrtcGetErrorString(result));
}

// The newest architecture that NVRTC knows and that is no newer than this one.
int known_architecture(int architecture) {
  int count = 0;
  check(nvrtcGetNumSupportedArchs(&count));
  std::vector<int> known(count);
  check(nvrtcGetSupportedArchs(known.data()));
  std::erase_if(known, [&](int candidate) { return candidate > architecture; });
  return known.empty() ? architecture : std::ranges::max(known);
}

std::vector<char> compile(const std::string& source, const GpuLimits& limits) {
  nvrtcProgram program = nullptr;
  check(nvrtcCreateProgram(&program, source.c_str(), "bracket.cu", std::size(kernel_header_names),
                           kernel_header_texts, kernel_header_names));
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program,
                                                                            nvrtcDestroyProgram);

  const int known = known_architecture(limits.architecture);
  const bool is_native = known == limits.architecture;
  const std::string architecture =
      fmt::format("--gpu-architecture={}_{}", is_native ? "sm" : "compute", known);
  const char* options[] = {architecture.c_str(), "--std=c++20",
                           "--device-as-default-execution-space"};
  std::size_t size = 0;
  if (nvrtcCompileProgram(program, std::size(options), options) != NVRTC_SUCCESS) {
    check(nvrtcGetProgramLogSize(program, &size));
    std::string log(size, '\0');
    check(nvrtcGetProgramLog(program, log.data()));
    throw ResourceError("the bracket's kernels do not compile for this GPU:\n" + log);
  }
  check((is_native ? nvrtcGetCUBINSize : nvrtcGetPTXSize)(program, &size));
  std::vector<char> code(size);
  check((is_native ? nvrtcGetCUBIN : nvrtcGetPTX)(program, code.data()));
  return code;
}

}  // namespace

// A run's FlowMeter asks for the same code as its equation.
std::vector<char> compile_bracket(const BracketLayout& layout, const GpuLimits& limits) {
  static Memo<std::vector<char>> memo(4096);
  const std::string source = source_of(layout, limits);
  return memo.get(std::to_string(limits.architecture) + source,
                  [&] { return compile(source, limits); });
}

}  // namespace larmor
