#include "backend/cuda/cuda_bracket.hpp"

#include "backend/cuda/bracket_kernel.hpp"
#include "equation/nonlinear/transform_plan.hpp"

namespace larmor {
namespace {

StateBuffer twiddles_of(const SharedAxis& axis, Device& device, Precision precision) {
  const auto table = TransformPlan{{axis.radices, axis.radices + axis.passes}}.twiddles();
  StateBuffer twiddles(device, precision, table.size());
  twiddles.upload(table);
  return twiddles;
}

struct LaunchBracket {
  cudaKernel_t kernel;
  BracketLayout layout;
  BracketArguments arguments;

  void operator()(cudaStream_t stream) const {
    void* pointers[] = {const_cast<BracketArguments*>(&arguments)};
    check_cuda(cudaLaunchKernel(kernel, dim3(arguments.schedule.blocks(layout)),
                                dim3(layout.threads), pointers, layout.shared_bytes(), stream),
               "launching the bracket");
  }
};

}  // namespace

CudaBracket::CudaBracket(Device& device, CudaQueue& queue, const BracketShape& shape,
                         const GpuLimits& limits)
    : device_(device),
      queue_(queue),
      layout_(plan_bracket(shape, limits)),
      resident_blocks_(limits.multiprocessors * resident_blocks(layout_, limits)),
      x_twiddles_(twiddles_of(layout_.x, device, shape.precision)),
      y_twiddles_(twiddles_of(layout_.y, device, shape.precision)) {
  const std::size_t planes =
      static_cast<std::size_t>(shape.max_pairs) * shape.n_theta * layout_.planes_per_pair();
  rows_ = {device, shape.precision, planes * layout_.plane_size()};
  finished_ = {device, planes * BracketArguments::counters_per_plane};
  norms_ = {device, planes * layout_.blocks(gather_step) * layout_.threads};

  const char* doing = "loading the bracket's kernel";
  cudaLibrary_t library = nullptr;
  check_cuda(cudaLibraryLoadData(&library, compile_bracket(layout_, limits).data(), nullptr,
                                 nullptr, 0, nullptr, nullptr, 0),
             doing);
  library_.reset(library);
  check_cuda(cudaLibraryGetKernel(&kernel_, library, bracket_kernel_name), doing);
  check_cuda(cudaFuncSetAttribute(kernel_, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  limits.shared_bytes),
             doing);
}

void CudaBracket::advance(const BracketTask& task, Complex* norms) {
  const int planes = task.n_pairs * task.n_theta * layout_.planes_per_pair();
  finished_.zero();
  LaunchBracket launch{
      kernel_,
      layout_,
      {task, BracketSchedule::make(layout_, planes, resident_blocks_), x_twiddles_.data(),
       y_twiddles_.data(), rows_.data(), finished_.data(), norms_.data(), stall_mark()}};
  if (layout_.updates_in_floats()) launch.arguments.task.update = with_float_weights(task.update);
  queue_.push(launch);
  if (!task.update.is_last) return;
  device_.accumulate(norms_.data(), Offset{planes} * layout_.blocks(gather_step) * layout_.threads,
                     1, norms);
}

}  // namespace larmor
