#include "solvers/eigen/random_start.hpp"

#include <random>

#include "runtime/support/math.hpp"
#include "solvers/eigen/basis.hpp"

namespace larmor {
namespace {

// [place]. Smoothed over about a tenth of a turn.
std::vector<Amplitude> random_profile(const LineFields& fields, std::mt19937& engine) {
  const FoldedLine& line = fields.line;
  std::vector<Amplitude> profile(line.n_places());
  // The standard fixes the engine's numbers, but not those of its distributions.
  for (Amplitude& value : profile) value = std::polar(1.0, std::ldexp(2 * pi * engine(), -32));
  for (int pass = 0; pass < square(fields.model.n_theta()) / 64; ++pass) {
    const std::vector<Amplitude> rough = profile;
    for (int q = 0; q < line.n_places(); ++q) {
      for (const int steps : {-1, 1}) {
        const auto& [place, phase] = line.neighbour(q, steps);
        profile[q] += (phase * rough[place] - rough[q]) / 4.0;
      }
    }
  }
  return profile;
}

}  // namespace

// Only the drive can make a mode grow, so the start has the drive's shapes in velocity: for each
// field and species, that of a density gradient and that of a temperature gradient.
Distribution random_start(const LineFields& fields) {
  const VelocityGrid& grid = fields.model.velocity;
  std::mt19937 engine;  // NOLINT(cert-msc*): a run must repeat
  Distribution sum(fields.line.size());
  for (const std::vector<double>& factor : fields.factors) {
    for (int shape = 0; shape < 2 * grid.n_species; ++shape) {
      const std::vector<Amplitude> profile = random_profile(fields, engine);
      Distribution part(sum.size());
      fields.line.for_each([&](int i, int velocity, int q) {
        const VelocityIndex v = grid.unpack(velocity);
        if (v.species != shape / 2) return;
        part[i] = profile[q] * factor[i] * (shape % 2 == 0 ? 1 : grid.energy[v.energy] - 1.5);
      });
      if (const double size = fields.norm(part); size > 0) add_scaled(1 / size, part, sum);
    }
  }
  return sum;
}

}  // namespace larmor
