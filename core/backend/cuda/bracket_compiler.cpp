#include "backend/cuda/bracket_compiler.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nvrtc.h>

#include <algorithm>
#include <memory>
#include <string>

#include "equation/nonlinear/transform_plan.hpp"
#include "kernel_headers.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

constexpr int warp_size = 32;

// The multiplying step holds three of the last butterflies in registers, and a thread has one. In a
// long transform they are large, so that a block's threads go round more columns.
std::vector<int> last_radices_along_y(int min_length) {
  if (min_length > 192) return {10, 12};
  return {2, 3, 4, 5, 6, 7, 8, 9, 10, 12};
}

SharedAxis axis_for(int min_length, const std::vector<int>& last_radices, int per_line) {
  // Moving a point costs more than the arithmetic done on it.
  const TransformPlan plan = plan_transform(
      min_length, {{2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 15, 16}, last_radices, 20, 100});
  SharedAxis axis{std::min<int>(plan.radices.size(), SharedAxis::max_passes), {}, 1, per_line};
  std::copy_n(plan.radices.begin(), axis.passes, axis.radices);
  return axis;
}

std::string source_of(const SharedAxis& axis) {
  return fmt::format("{{{}, {{{}}}, {}, {}}}", axis.passes, fmt::join(axis.radices, ", "),
                     axis.columns, axis.per_line);
}

std::string source_of(const BracketLayout& layout, const GpuLimits& limits) {
  return fmt::format(
      R"(#include "backend/cuda/bracket_kernel.hpp"
#include "backend/cuda/gpu_block.hpp"
using namespace larmor;
struct Config {{
  using Real = {};
  static __device__ constexpr BracketLayout layout() {{ return {{{}, {}, {}, {}, {}, {}, {}, {}}}; }}
}};
extern "C" __global__ void __launch_bounds__(Config::layout().threads, {})
{}(const __grid_constant__ BracketArguments in) {{
  extern __shared__ Complex memory[];
  BracketKernel<Config, GpuBlock>::run(GpuBlock{{threadIdx.x, memory}}, blockIdx.x, in);
}}
)",
      layout.is_single() ? "float" : "double", layout.n_radial, layout.n_toroidal, layout.n_field,
      layout.most_sources, source_of(layout.x), source_of(layout.y), layout.lines, layout.threads,
      resident_blocks(layout, limits), bracket_kernel_name);
}

void check(nvrtcResult result) {
  if (result != NVRTC_SUCCESS)
    throw ResourceError(std::string("NVRTC: ") + nvrtcGetErrorString(result));
}

}  // namespace

BracketLayout plan_bracket(const BracketShape& shape, const GpuLimits& limits) {
  // The last x radix keeps stores aligned to cache lines.
  const int per_line =
      static_cast<int>(BracketLayout::cache_line_bytes / bytes_per_value(shape.precision));
  BracketLayout layout{
      shape.n_radial,
      shape.n_toroidal,
      shape.n_field,
      shape.most_sources,
      axis_for(shape.min_x_length(), {8}, per_line),
      axis_for(shape.min_y_length(), last_radices_along_y(shape.min_y_length()), per_line),
      1,
      0};

  // Start from a cache line of columns. Take more to fill a block, or to give a long line in x its
  // share of a multiprocessor's threads, and fewer to fit several blocks.
  constexpr int values_per_thread = 36;
  const int usual_threads = 16 * per_line;
  const int lanes = layout.y.length() / layout.y.last_radix();
  const int wanted =
      std::clamp(layout.x_shared_size() / values_per_thread, usual_threads / 2 + 1, usual_threads);
  int& columns = layout.y.columns = per_line;
  while (columns * lanes < wanted) columns *= 2;
  while (columns > 1 && ((2 * columns * lanes > 3 * usual_threads && columns <= per_line) ||
                         2 * layout.y_shared_size() * layout.value_bytes() > limits.shared_bytes)) {
    columns /= 2;
  }
  layout.threads = divide_up(columns * lanes, warp_size) * warp_size;
  while (layout.lines < shape.n_toroidal &&
         2 * layout.x_shared_size() <= values_per_thread * layout.threads) {
    layout.lines *= 2;
  }

  constexpr int max_threads = 1024;
  if (layout.x.length() < shape.min_x_length() || layout.y.length() < shape.min_y_length() ||
      layout.shared_bytes() > limits.shared_bytes || layout.threads > max_threads) {
    throw ResourceError(fmt::format(
        "N_RADIAL={} and N_TOROIDAL={} need transforms too long for this GPU's {} KiB of shared "
        "memory: lower them, or use --backend cpu",
        shape.n_radial, shape.n_toroidal, limits.shared_bytes / 1024));
  }
  return layout;
}

// As many as shared memory holds, if that leaves each thread the registers that it needs.
int resident_blocks(const BracketLayout& layout, const GpuLimits& limits) {
  constexpr int register_file = 65536;
  constexpr int reserved_bytes = 1024;  // by the driver, for each block
  const bool is_wide = layout.x.radices[0] > 12 || layout.y.radices[0] > 12 ||
                       layout.y.last_radix() > 8 || layout.most_sources > 3;
  const int registers = layout.is_single() ? 80 : is_wide ? 168 : 128;
  return std::max(
      1, std::min((limits.shared_bytes + reserved_bytes) / (layout.shared_bytes() + reserved_bytes),
                  register_file / (layout.threads * registers)));
}

std::vector<char> compile_bracket(const BracketLayout& layout, const GpuLimits& limits) {
  nvrtcProgram program = nullptr;
  check(nvrtcCreateProgram(&program, source_of(layout, limits).c_str(), "bracket.cu",
                           std::size(kernel_header_names), kernel_header_texts,
                           kernel_header_names));
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program,
                                                                            nvrtcDestroyProgram);

  const std::string architecture = fmt::format("--gpu-architecture=sm_{}", limits.architecture);
  const char* options[] = {architecture.c_str(), "--std=c++20",
                           "--device-as-default-execution-space"};
  std::size_t size = 0;
  if (nvrtcCompileProgram(program, std::size(options), options) != NVRTC_SUCCESS) {
    check(nvrtcGetProgramLogSize(program, &size));
    std::string log(size, '\0');
    check(nvrtcGetProgramLog(program, log.data()));
    throw ResourceError("the bracket's kernels do not compile for this GPU:\n" + log);
  }
  check(nvrtcGetCUBINSize(program, &size));
  std::vector<char> code(size);
  check(nvrtcGetCUBIN(program, code.data()));
  return code;
}

}  // namespace larmor
