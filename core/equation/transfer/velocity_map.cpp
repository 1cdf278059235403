#include "equation/transfer/velocity_map.hpp"

#include <algorithm>
#include <cmath>

#include "problem/grids/quadrature.hpp"

namespace larmor {
namespace {

// The least-squares inverse of an interpolation, with the weights of the nodes that it leads to.
Matrix projection(const Matrix& interpolation, const std::vector<double>& weights) {
  Matrix weighted = transpose(interpolation);
  for (int i = 0; i < weighted.rows(); ++i) {
    for (int j = 0; j < weighted.columns(); ++j) weighted(i, j) *= weights[j];
  }
  return solve(weighted * interpolation, weighted);
}

Matrix energy_map(const VelocityGrid& before, const VelocityGrid& after) {
  if (after.n_energy < before.n_energy && after.max_energy == before.max_energy) {
    return projection(interpolation_matrix(after.speed, before.speed), before.energy_weight);
  }
  // The polynomial means nothing beyond the old E_MAX, and grows fast there.
  std::vector<double> speeds = after.speed;
  for (double& speed : speeds) speed = std::min(speed, std::sqrt(before.max_energy));
  return interpolation_matrix(before.speed, speeds);
}

// Whether a particle with ξ > 0 moves up θ or down it.
bool streams_upwards(const Model& model) {
  return model.plasma.shape.safety_factor * model.line.g_theta[0] > 0;
}

Matrix pitch_map(const Model& before, const Model& after) {
  std::vector<double> xi = after.velocity.xi;
  if (streams_upwards(before) != streams_upwards(after)) {
    for (double& pitch : xi) pitch = -pitch;
  }
  const VelocityGrid& old = before.velocity;
  return after.velocity.n_xi < old.n_xi
             ? projection(interpolation_matrix(xi, old.xi), old.xi_weight)
             : interpolation_matrix(old.xi, xi);
}

// out[row] = Σ matrix(row, j)·in[j] for some rows, where each entry is `length` numbers.
void combine(const Matrix& matrix, Interval rows, const Complex* in, int length, Complex* out) {
  const int reals = 2 * length;
  multiply(rows.count, reals, matrix.columns(),
           matrix.values().data() + static_cast<Offset>(rows.first) * matrix.columns(),
           matrix.columns(), &in->re, reals, &out->re, reals);
}

}  // namespace

std::optional<int> nearest_species(const Plasma& before, const Plasma& after, int species) {
  const Species& wanted = after.species[species];
  const auto apart = [](double a, double b) { return std::abs(std::log(a / b)); };
  std::optional<int> nearest;
  double least = HUGE_VAL;
  for (int s = 0; s < before.n_species(); ++s) {
    const Species& old = before.species[s];
    if (old.charge * wanted.charge <= 0) continue;
    // Temperature tells fast ions from thermal ones, and the deck's order tells twins apart.
    const double distance = apart(old.charge, wanted.charge) + apart(old.mass, wanted.mass) +
                            1e-2 * apart(old.temperature, wanted.temperature) +
                            (s == species ? 0 : 1e-6);
    if (distance < least) nearest = s;
    least = std::min(least, distance);
  }
  return nearest;
}

VelocityMap::VelocityMap(const Model& before, const Model& after)
    : grid_(after.velocity),
      energies_(energy_map(before.velocity, after.velocity)),
      pitches_(pitch_map(before, after)) {}

ModePart VelocityMap::operator()(const ModePart& species, Interval velocities) const {
  ModePart result(velocities, species.n_points);
  const int n_xi = grid_.n_xi;
  const int length = pitches_.columns() * species.n_points;
  std::vector<Complex> at_energy(length);
  for (int first = velocities.widened(n_xi).first; first < velocities.end(); first += n_xi) {
    const Interval wanted = velocities & Interval{first, n_xi};
    combine(energies_, {grid_.unpack(first).energy, 1}, species.values.data(), length,
            at_energy.data());
    combine(pitches_, {wanted.first - first, wanted.count}, at_energy.data(), species.n_points,
            result.at(wanted.first).data());
  }
  return result;
}

}  // namespace larmor
