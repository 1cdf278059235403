#include "backend/cpu/cpu_bracket.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <vector>

#include "backend/cpu/plane_bracket.hpp"
#include "runtime/support/parallel.hpp"

namespace larmor {
namespace {

class CpuBracket final : public Bracket {
 public:
  explicit CpuBracket(const BracketShape& shape)
      : planes_(std::min(omp_get_max_threads(), shape.max_pairs * shape.n_theta)) {
    // Each thread allocates its own, so that no other's lines lie next to them to be prefetched.
    std::atomic<bool> failed = false;
#pragma omp parallel for schedule(static, 1) num_threads(planes_.size())
    for (auto& plane : planes_) {
      try {
        plane = std::make_unique<PlaneBracket>(shape);
      } catch (const std::bad_alloc&) {
        failed = true;
      }
    }
    if (failed) throw std::bad_alloc();
  }

  void advance(const BracketTask& task, Complex* norms) override {
    const int count = task.n_pairs * task.n_theta;
    norms_.resize(count);
    // Each thread takes the pairs whose linear terms it has just formed.
    on_threads(static_cast<int>(planes_.size()), [&](int thread, int threads) {
      for (int i = Offset{count} * thread / threads; i < Offset{count} * (thread + 1) / threads;
           ++i) {
        norms_[i] =
            planes_[thread]->advance(task, {i / task.n_theta, task.first_theta + i % task.n_theta});
      }
    });
    if (!task.update.is_last) return;
    for (const Complex& share : norms_) *norms += share;
  }

 private:
  std::vector<std::unique_ptr<PlaneBracket>> planes_;
  std::vector<Complex> norms_;
};

}  // namespace

std::unique_ptr<Bracket> make_cpu_bracket(const BracketShape& shape) {
  return std::make_unique<CpuBracket>(shape);
}

}  // namespace larmor
