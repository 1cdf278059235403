#include "testing/plain_bracket.hpp"

namespace larmor::testing {
namespace {

// The modes of one real function, for toroidal and radial numbers of either sign.
struct Plane {
  const SpectralGrid& grid;
  const Number* values;

  Number stored(int n, int number) const {
    const int p = number - grid.first_radial;
    return n < grid.n_toroidal && p >= 0 && p < grid.n_radial ? values[n * grid.n_radial + p] : 0;
  }

  Number operator()(int n, int number) const {
    if (n == 0) return (stored(0, number) + std::conj(stored(0, -number))) / 2.0;
    return n > 0 ? stored(n, number) : std::conj(stored(-n, -number));
  }
};

Number convolve(const Plane& h, const Plane& chi, int n, int number) {
  Number sum = 0;
  for (int m = 1 - h.grid.n_toroidal; m < h.grid.n_toroidal; ++m) {
    for (int k = h.grid.first_radial; k <= -h.grid.first_radial; ++k) {
      sum -= static_cast<double>(k * (n - m) - m * (number - k)) * h(m, k) * chi(n - m, number - k);
    }
  }
  return sum;
}

}  // namespace

Numbers convolved_bracket(const Rig& rig, const Numbers& h, const Numbers& chi) {
  const SpectralGrid& grid = rig.model.spectrum;
  Numbers bracket(h.size());
#pragma omp parallel for
  for (int v = 0; v < rig.model.velocity.size(); ++v) {
    rig.model.for_each_point([&](int t, int n, int p, int point) {
      if (grid.is_unused(n, p)) return;
      const std::size_t first = rig.at(v, rig.model.point(t, 0, 0));
      bracket[rig.at(v, point)] =
          convolve({grid, &h[first]}, {grid, &chi[first]}, n, grid.radial_number(p));
    });
  }
  return bracket;
}

BracketTask bare_bracket_task(const PhaseSpaceView& space, StatePointer h, const Complex* fields,
                              StatePointer out) {
  return {space,
          h,
          fields,
          0,
          space.n_pairs,
          0,
          space.n_theta,
          nullptr,
          1,
          1,
          StageUpdate::storing(out)};
}

}  // namespace larmor::testing
