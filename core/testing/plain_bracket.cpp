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

// Adds what mode (m, k) of χ gives to each mode of the bracket.
void add_triads(const Plane& h, int m, int k, Number chi, Number* bracket) {
  const SpectralGrid& grid = h.grid;
  for (int n = 0; n < grid.n_toroidal; ++n) {
    for (int p = 0; p < grid.n_radial; ++p) {
      if (grid.is_unused(n, p)) continue;
      const int number = grid.radial_number(p);
      bracket[n * grid.n_radial + p] +=
          static_cast<double>(k * (n - m) - m * (number - k)) * h(n - m, number - k) * chi;
    }
  }
}

}  // namespace

Numbers convolved_bracket(const Rig& rig, const Numbers& h, const Numbers& chi) {
  const SpectralGrid& grid = rig.model.spectrum;
  Numbers bracket(h.size());
#pragma omp parallel for
  for (int v = 0; v < rig.model.velocity.size(); ++v) {
    for (int t = 0; t < rig.model.n_theta(); ++t) {
      const std::size_t first = rig.at(v, rig.model.point(t, 0, 0));
      for (int m = 1 - grid.n_toroidal; m < grid.n_toroidal; ++m) {
        for (int k = grid.first_radial; k <= -grid.first_radial; ++k) {
          const Number value = Plane{grid, &chi[first]}(m, k);
          if (value != 0.0) add_triads({grid, &h[first]}, m, k, value, &bracket[first]);
        }
      }
    }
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
