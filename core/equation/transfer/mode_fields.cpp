#include "equation/transfer/mode_fields.hpp"

#include <cmath>

#include "equation/fields/field_solver.hpp"
#include "runtime/support/math.hpp"
#include "runtime/support/parallel.hpp"

namespace larmor {
namespace {

// The sources of the field equations, and then two real sums each, named as in SumBesselFactors.
enum ModeSum {
  charge_sum,
  current_sum,
  pressure_sum,
  polarisation_and_skin_sums,
  cross_and_pressure_sums,
  response_sum,
  mode_sums
};

}  // namespace

// A pair of velocities at one point.
struct ModeFields::Orbit {
  int velocity;  // with ξ > 0
  int point;
  double weight;    // z·n times that of the velocity integral
  double coupling;  // z/T
  double parallel_speed;
  double ring;  // J₀
  double disc;  // M
};

ModeFields::ModeFields(const Model& model, int n)
    : model_(model),
      n_(n),
      sums_(static_cast<std::size_t>(mode_sums) * model.spectrum.n_radial * model.n_theta()) {}

template <class Visitor>
void ModeFields::for_each_orbit(const ModePart& part, Visitor visit) const {
  const VelocityGrid& grid = model_.velocity;
  const int n_theta = model_.n_theta();
  parallel_for(model_.spectrum.n_radial, [&](int p) {
    for (int i = part.velocities.first; i < part.velocities.end(); i += 2) {
      const VelocityIndex v = grid.unpack(i);
      const Species& species = model_.plasma.species[v.species];
      const double coupling = species.charge / species.temperature;
      const double moment = grid.energy[v.energy] * (1 - square(grid.xi[v.pitch])) / coupling;
      for (int t = 0; t < n_theta; ++t) {
        const double argument = std::abs(model_.scaled_wavenumber(t, n_, p) * model_.gyroradius(v));
        const double disc = model_.n_field() < 3 ? 0
                            : argument > 0       ? 2 * j1(argument) / argument
                                                 : 1;
        visit(Orbit{i, p * n_theta + t,
                    species.charge * model_.density(t, v.species) * grid.weight(v), coupling,
                    model_.parallel_speed(v), j0(argument),
                    disc * moment / model_.line.points[t].field});
      }
    }
  });
}

void ModeFields::add_moments(const ModePart& part) {
  for_each_orbit(part, [&](const Orbit& orbit) {
    const Complex plus = part.at(orbit.velocity)[orbit.point];
    const Complex minus = part.at(orbit.velocity + 1)[orbit.point];
    const double current = orbit.parallel_speed * orbit.ring;
    const double response = 2 * orbit.weight * orbit.coupling;
    Complex* sums = &sums_[static_cast<std::size_t>(orbit.point) * mode_sums];
    sums[charge_sum] += (orbit.weight * orbit.ring) * (plus + minus);
    sums[current_sum] += (orbit.weight * current) * (plus - minus);
    sums[pressure_sum] += (orbit.weight * orbit.disc) * (plus + minus);
    sums[polarisation_and_skin_sums] += response * Complex{1 - square(orbit.ring), square(current)};
    sums[cross_and_pressure_sums] += (response * orbit.disc) * Complex{orbit.ring, orbit.disc};
    sums[response_sum].re += response;
  });
}

std::vector<PointFields> ModeFields::solve(bool from_h) const {
  const VacuumTerms vacuum(model_);
  const int n_theta = model_.n_theta();
  std::vector<PointFields> fields(sums_.size() / mode_sums);
  std::vector<PointFields> per_average(n_theta);  // the fields that a unit of ⟨φ⟩ adds
  for (int p = 0; p < model_.spectrum.n_radial; ++p) {
    if (model_.spectrum.is_unused(n_, p)) continue;
    const std::span line = std::span(fields).subspan(static_cast<Offset>(p) * n_theta, n_theta);
    Complex average{};
    double feedback = 0;
    for (int t = 0; t < n_theta; ++t) {
      const Complex* sums = &sums_[(static_cast<std::size_t>(p) * n_theta + t) * mode_sums];
      const Complex diagonal = sums[polarisation_and_skin_sums];
      const Complex compressional = from_h ? sums[cross_and_pressure_sums] : Complex{};
      const double electric =
          vacuum.shielding(t, n_, p) + (from_h ? diagonal.re : sums[response_sum].re);
      const double magnetic =
          model_.n_field() < 3 ? 1 : vacuum.magnetic_pressure() + compressional.im;
      const double cross = compressional.re;
      const auto response_to = [&](Complex charge, Complex pressure) {
        const double scale = 1 / (electric * magnetic + square(cross));
        return PointFields{scale * (magnetic * charge - cross * pressure),
                           {},
                           -scale * (electric * pressure + cross * charge)};
      };
      line[t] = response_to(sums[charge_sum], sums[pressure_sum]);
      if (model_.n_field() > 1) {
        line[t].apar = (1 / (vacuum.stiffness(t, n_, p) + diagonal.im)) * sums[current_sum];
      }
      per_average[t] = response_to({n_ == 0 ? vacuum.adiabatic_response(t) : 0, 0}, {});
      average += model_.line.weight[t] * line[t].phi;
      feedback += model_.line.weight[t] * per_average[t].phi.re;
    }
    average = (1 / (1 - feedback)) * average;
    for (int t = 0; t < n_theta; ++t) {
      line[t].phi += per_average[t].phi.re * average;
      line[t].bpar += per_average[t].bpar.re * average;
    }
  }
  return fields;
}

void ModeFields::add_potential(std::span<const PointFields> fields, Weights weights,
                               ModePart& part) const {
  for_each_orbit(part, [&](const Orbit& orbit) {
    const auto& [phi, apar, bpar] = fields[orbit.point];
    const Complex even = weights.even * ((weights.coupling * orbit.ring) * phi +
                                         (orbit.coupling * orbit.disc) * bpar);
    const Complex odd = (weights.odd * orbit.coupling * orbit.parallel_speed * orbit.ring) * apar;
    part.at(orbit.velocity)[orbit.point] += even - odd;
    part.at(orbit.velocity + 1)[orbit.point] += even + odd;
  });
}

}  // namespace larmor
