#include "equation/collisions/collision_rate.hpp"

#include "equation/collisions/collision_matrix.hpp"
#include "equation/collisions/collision_terms.hpp"
#include "equation/collisions/rate_kernels.hpp"
#include "equation/fields/all_reduce.hpp"
#include "equation/linear/velocity_mixing.hpp"
#include "runtime/support/parallel.hpp"

namespace larmor {
namespace {

// Of an array [slice][point], over the velocity ranks.
void sum_over_ranks(const PhaseSpace& space, AllReduce& reduction, const Buffer<Complex>& sums) {
  const int points = space.view().n_points;
  const auto slices = static_cast<int>(sums.size() / points);
  reduction.start(sums.data(), space.decomposition.moment_sums(points, slices, false));
  reduction.finish();
}

// C = test particle(θ) − (k⊥ρ/B)²·gyro-diffusion + restoring terms
class FactoredCollisionRate final : public CollisionRate {
 public:
  FactoredCollisionRate(const PhaseSpace& space, const CollisionTerms& terms, bool transposed)
      : space_(space),
        test_particle_(space,
                       terms.couples_energies() ? space.model.velocity.per_species()
                                                : space.model.velocity.n_xi,
                       [&](int t, int s) {
                         const Matrix matrix = terms.test_particle(t, s);
                         return transposed ? transpose(matrix) : matrix;
                       }),
        density_(space.theta_table(space.view().n_species,
                                   [&](int t, int s) { return space.model.density(t, s); })),
        sums_(space.device, space.per_point(terms.restoring_terms().size())),
        reduction_(space.team, space.device) {
    std::vector<RestoringTables::Term> kinds;
    std::vector<double> responses;
    std::vector<double> moments;
    for (RestoringTerm term : terms.restoring_terms()) {
      const int background = term.source;
      if (transposed) {
        std::swap(term.target, term.source);
        std::swap(term.response, term.moment);
      }
      kinds.push_back({term.kind, term.target, term.source, background});
      for (std::size_t v = 0; v < term.response.size(); v += 2) {
        responses.push_back(term.response[v]);
        moments.push_back(term.moment[v]);
      }
    }
    kinds_ = {space.device, kinds};
    responses_ = {space.device, responses};
    moments_ = {space.device, moments};
    restoring_ = {static_cast<int>(kinds.size()), terms.finite_gyroradius(), kinds_.data(),
                  responses_.data(), moments_.data()};

    std::vector<double> diffusion;
    for (int v = space.block.slices.first; v < space.block.slices.end(); v += 2) {
      diffusion.push_back(terms.gyro_diffusion(v));
    }
    gyro_diffusion_ = {space.device, diffusion};
  }

  int pairs_coupled() const override { return test_particle_.pairs_per_block(); }

  void share(const Perturbation& state) override {
    space_.device.begin_phase(Phase::collisions);
    test_particle_.share(state);
    test_particle_.wait();
    if (sums_.empty()) return;
    space_.device.launch(
        SumRestoringMoments{space_.view(), state, restoring_, density_.data(), sums_.data()});
    sum_over_ranks(space_, reduction_, sums_);
  }

  void add_to(const Perturbation& state, Batch batch, StatePointer slopes) override {
    space_.device.begin_phase(Phase::collisions);
    test_particle_.apply(state, batch, slopes, slopes);
    space_.device.launch(AddRestoringTerms{space_.view(), state, batch, restoring_,
                                           space_.scaled_wavenumber(), gyro_diffusion_.data(),
                                           sums_.data(), slopes});
  }

 private:
  const PhaseSpace& space_;
  VelocityMixing test_particle_;
  Buffer<double> density_;
  Buffer<Complex> sums_;
  AllReduce reduction_;
  Buffer<RestoringTables::Term> kinds_;
  Buffer<double> responses_;
  Buffer<double> moments_;
  Buffer<double> gyro_diffusion_;
  RestoringTables restoring_{};
};

// Each rank keeps the columns of C for its own velocities, at every point.
class DenseCollisionRate final : public CollisionRate {
 public:
  DenseCollisionRate(const PhaseSpace& space, bool transposed)
      : space_(space),
        sums_(space.device, space.per_point(space.model.velocity.size())),
        matrices_(space.device, sums_.size() * space.block.slices.count),
        reduction_(space.team, space.device) {
    const Block& block = space.block;
    const CollisionMatrix matrix_at = collision_matrix_of(space.model);
    std::vector<double> entries(matrices_.size() / space.view().n_rows());
    for (int row = 0; row < space.view().n_rows(); ++row) {
      const int t = row / block.toroidal.count;
      const int n = block.toroidal.first + row % block.toroidal.count;
      parallel_for(block.radial.count, [&](int p) {
        const Matrix matrix = matrix_at(t, space.model.scaled_wavenumber(t, n, p));
        std::size_t index = p;
        for (int v = 0; v < matrix.rows(); ++v) {
          for (int held = block.slices.first; held < block.slices.end(); ++held) {
            entries[index] = transposed ? matrix(held, v) : matrix(v, held);
            index += block.radial.count;
          }
        }
      });
      matrices_.upload(entries, row * entries.size());
    }
  }

  int pairs_coupled() const override { return 1; }

  void share(const Perturbation& state) override {
    space_.device.begin_phase(Phase::collisions);
    space_.device.launch(SumDenseCollisions{space_.view(), state, matrices_.data(), sums_.data()});
    sum_over_ranks(space_, reduction_, sums_);
  }

  void add_to(const Perturbation& /*state*/, Batch batch, StatePointer slopes) override {
    const PhaseSpaceView& view = space_.view();
    space_.device.begin_phase(Phase::collisions);
    space_.device.launch(
        AddDenseCollisions{view.n_points, 2 * batch.count,
                           view.slice(sums_.data(), 2 * (view.first_pair + batch.first)), slopes});
  }

 private:
  const PhaseSpace& space_;
  Buffer<Complex> sums_;
  Buffer<double> matrices_;
  AllReduce reduction_;
};

}  // namespace

std::unique_ptr<CollisionRate> make_collision_rate(const PhaseSpace& space, bool transposed) {
  if (has_dense_collisions(space.model))
    return std::make_unique<DenseCollisionRate>(space, transposed);
  return std::make_unique<FactoredCollisionRate>(space, CollisionTerms(space.model), transposed);
}

}  // namespace larmor
