#include "solvers/eigen/shell_equation.hpp"

#include "equation/linear/coefficients.hpp"
#include "equation/state/phase_space.hpp"
#include "problem/grids/stencil.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

// The upwind moment is (∫ J₀·σ·h)/norm. In terms of H, it is (∫ J₀·σ·H)/norm − Σ per_field·field.
struct UpwindMoment {
  UpwindMoment(const LineFields& fields, int species, int place) {
    const VelocityGrid& grid = fields.model.velocity;
    for (int e = 0; e < grid.n_energy; ++e) {
      for (int xi = 0; xi < grid.n_xi; ++xi) {
        const VelocityIndex v{species, e, xi};
        const int i = fields.line.index(species * grid.n_energy + e, place) + xi;
        const double ring = fields.factors[0][i];
        norm += grid.weight(v) * upwind_weight(fields.model, v) * square(ring);
        for (std::size_t f = 0; f < fields.potentials.size(); f += 2) {
          per_field[f] += grid.weight(v) * upwind_speed(grid, v) * ring * fields.potentials[f][i];
        }
      }
    }
    for (double& share : per_field) share /= norm;
  }

  double norm = 0;
  std::array<double, 3> per_field{};
};

}  // namespace

ShellEquation::ShellEquation(const LineFields& fields, const VelocitySplit& split, int shell_index,
                             double shift)
    : line(fields.line), shell(shell_index), species(shell / fields.model.velocity.n_energy) {
  const Model& model = fields.model;
  const VelocityGrid& grid = model.velocity;
  const int n_field = model.n_field();
  const auto velocity = [&](int xi) { return grid.unpack(shell * line.n_xi + xi); };

  const EvaluateLinearTerms::Streaming stream = streaming_coefficients(model)[species];
  const UpwindStencil upwind(line.reach);
  for (int steps = -line.reach; steps <= line.reach; ++steps) {
    filter.push_back(stream.dissipation * upwind.filter[UpwindStencil::reach + steps]);
    const double derivative = stream.speed * upwind.derivative[UpwindStencil::reach + steps];
    for (int xi = 0; xi < line.n_xi; ++xi) {
      stencil.push_back(upwind_speed(grid, velocity(xi)) *
                        (filter.back() + (xi % 2 == 0 ? derivative : -derivative)));
    }
  }

  const double toroidal_damping = toroidal_coefficients(model, {0, 1})[0].damping;
  const std::optional<RestoringTerm>& momentum = split.own_momentum(species);
  const int count = n_field + (momentum ? 2 : 1);
  local_sources.assign(count, std::vector<Amplitude>(line.shell_size()));
  weights.assign(count, std::vector<double>(line.shell_size()));
  filtered_sources = weights;
  for (int q = 0; q < line.n_places(); ++q) {
    const auto [theta, p] = line.place(q);
    const UpwindMoment moment(fields, species, q);
    const double damping_in_kx = radial_damping(model, p);
    inverse_g_theta.push_back(1 / model.line.g_theta[theta]);
    for (int xi = 0; xi < line.n_xi; ++xi) {
      const VelocityIndex v = velocity(xi);
      const EvaluateLinearTerms::Local c = local_coefficients(model, theta, velocity(xi - xi % 2));
      const auto of = [&](EvaluateLinearTerms::Parity parity) {
        return c.inverse_g_theta * (parity.even + (xi % 2 == 0 ? parity.odd : -parity.odd));
      };
      const double on_h = shift + c.inverse_g_theta * (toroidal_damping * c.toroidal_damping +
                                                       damping_in_kx * c.radial_damping);
      diagonal.emplace_back(on_h + square(model.scaled_wavenumber(theta, 0, p)) *
                                       split.gyro_diffusion(shell * line.n_xi + xi),
                            of(c.toroidal_drift) + model.spectrum.kx(p) * of(c.radial_drift));

      const int here = q * line.n_xi + xi;
      const int i = line.index(shell, q) + xi;
      const double correction = upwind_weight(model, v) * fields.factors[0][i];
      for (int f = 0; f < n_field; ++f) {
        local_sources[f][here] = {on_h * fields.potentials[f][i],
                                  -of(c.drive) * fields.factors[f][i]};
        weights[f][here] = fields.moments[f][i];
        // The filter acts on g, which keeps the part of H that A∥ gives.
        if (f == 1) continue;
        filtered_sources[f][here] =
            upwind_speed(grid, v) * fields.potentials[f][i] - correction * moment.per_field[f];
      }
      filtered_sources[n_field][here] = correction;
      weights[n_field][here] =
          grid.weight(v) * upwind_speed(grid, v) * fields.factors[0][i] / moment.norm;
      if (!momentum) continue;
      const double ring = split.has_finite_gyroradius() ? fields.factors[0][i] : 1;
      const int own = grid.index(0, v.energy, xi);
      local_sources[n_field + 1][here] = momentum->response[own] * ring;
      weights[n_field + 1][here] = momentum->moment[own] * ring * model.density(theta, species);
    }
  }
}

}  // namespace larmor
