#include "equation/nonlinear/lanczos.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "equation/nonlinear/flow_kernels.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

// Of norm 1, and strongest at the high wavenumbers where the fastest eigenvectors are. Its zonal
// modes are zero, so that it is real.
std::vector<Complex> random_plane(const SpectralGrid& spectrum) {
  std::mt19937 bits(1);  // NOLINT(cert-msc*): a resumed run must measure the same
  std::vector<Complex> plane;
  double norm = 0;
  for (int n = 0; n < spectrum.n_toroidal; ++n) {
    for (int p = 0; p < spectrum.n_radial; ++p) {
      const double size = square(n * (1.0 + std::abs(spectrum.radial_number(p))));
      const double angle = 2 * pi * static_cast<double>(bits()) / std::mt19937::max();
      plane.push_back({size * std::cos(angle), size * std::sin(angle)});
      norm += square(size);
    }
  }
  for (Complex& value : plane) value = (1 / std::sqrt(norm)) * value;
  return plane;
}

}  // namespace

Lanczos::Lanczos(const PhaseSpace& space, Interval toroidal, const std::vector<Plane>& segment,
                 int n_segments, int steps, Communicator sharers)
    : device_(space.device),
      sharers_(std::move(sharers)),
      n_zonal_(toroidal.first == 0 ? space.model.spectrum.n_radial : 0),
      plane_size_(toroidal.count * space.model.spectrum.n_radial),
      planes_per_segment_(static_cast<int>(segment.size())),
      n_segments_(n_segments),
      steps_(steps) {
  std::vector<double> weights;
  double norm = 0;
  for (const Plane& plane : segment) {
    weights.push_back(plane.weight);
    norm += plane.weight * square(plane.start);
  }
  weights_ = {device_, weights};

  const std::vector<Complex> noise = random_plane(space.model.spectrum);
  const int first_mode = toroidal.first * space.model.spectrum.n_radial;
  std::vector<Complex> start;
  for (int i = 0; i < n_segments; ++i) {
    for (const Plane& plane : segment) {
      for (int mode = 0; mode < plane_size_; ++mode)
        start.push_back(plane.start / std::sqrt(norm) * noise[first_mode + mode]);
    }
  }
  for (StateBuffer* buffer : {&start_, &vectors_[0], &vectors_[1], &product_}) {
    *buffer = space.state_buffer(start.size());
  }
  start_.upload(start);
  squares_ = {device_, start.size()};
  norms_ = {device_, static_cast<std::size_t>(steps_ + 2) * n_segments};
  norms_.upload(std::vector<Complex>(n_segments, {1, 0}), n_segments);
}

void Lanczos::complete_norms(Offset first) {
  device_.accumulate(squares_.data(), Offset{plane_size_} * planes_per_segment_, n_segments_,
                     norms_.data() + first);
  if (sharers_.size() == 1) return;
  std::vector<Complex> norms = norms_.download(first, n_segments_);
  sharers_.sum(norms);
  norms_.upload(norms, first);
}

std::vector<double> Lanczos::rates(const std::function<void(StatePointer, StatePointer)>& apply) {
  const Offset row = n_segments_;
  device_.zero(norms_.data() + 2 * row, steps_ * row * sizeof(Complex));
  StatePointer earlier = start_.data();
  StatePointer current = start_.data();
  for (int step = 0; step < steps_; ++step) {
    apply(current, product_.data());
    const Complex* norm = norms_.data() + (step + 1) * row;
    const StatePointer next = vectors_[step % 2].data();
    device_.launch(TakeLanczosStep{n_zonal_, plane_size_, planes_per_segment_, n_segments_,
                                   weights_.data(), product_.data(), earlier, next, norm,
                                   norm - row, squares_.data()});
    complete_norms((step + 2) * row);
    earlier = std::exchange(current, next);
  }

  const std::vector<Complex> norms = norms_.download(2 * row, steps_ * row);
  std::vector<double> rates(n_segments_, HUGE_VAL);
  for (int segment = 0; segment < n_segments_; ++segment) {
    std::vector<double> betas(steps_);
    for (int j = 0; j < steps_; ++j) betas[j] = std::sqrt(norms[j * row + segment].re);
    if (!std::ranges::all_of(betas, [](double beta) { return std::isfinite(beta); })) continue;
    rates[segment] =
        symmetric_tridiagonal_eigenvalues(std::vector<double>(steps_ + 1), betas).back();
  }
  return rates;
}

}  // namespace larmor
