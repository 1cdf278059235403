#include "solvers/eigen/line/line_fields.hpp"

#include "equation/fields/field_moments.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

// entry(field, velocity, θ, point, index among all)
template <class Entry>
LineFields::Shapes shapes_of(const Model& model, int count, Entry entry) {
  LineFields::Shapes shapes;
  shapes.reserve(std::size_t{1} * count * model.velocity.size() * model.n_points());
  for (int f = 0; f < count; ++f) {
    for (int velocity = 0; velocity < model.velocity.size(); ++velocity) {
      const VelocityIndex v = model.velocity.unpack(velocity);
      model.for_each_point([&](int theta, int /*n*/, int /*p*/, int point) {
        shapes.push_back(entry(f, v, theta, point, shapes.size()));
      });
    }
  }
  return shapes;
}

// From the Bessel functions that the device has tabulated.
LineFields::Shapes factors_of(const PhaseSpace& space) {
  const Model& model = space.model;
  std::vector<double> ring(space.state_size() / 2);
  std::vector<double> disc(ring.size());
  space.device.download(ring.data(), space.view().bessel_zero, ring.size() * sizeof(double));
  space.device.download(disc.data(), space.view().bessel_disc, disc.size() * sizeof(double));
  return shapes_of(
      model, model.n_field(), [&](int f, VelocityIndex v, int theta, int point, std::size_t) {
        const int pair = model.velocity.index(v.species, v.energy, v.pitch) / 2;
        const std::size_t at = space.per_point(pair) + point;
        if (f == 0) return ring[at];
        if (f == 1) return (v.pitch % 2 == 0 ? -1 : 1) * space.pair(pair).parallel_speed * ring[at];
        return space.pair(pair).magnetic_moment / model.line.points[theta].field * disc[at];
      });
}

LineFields::Shapes moments_of(const Model& model, const LineFields::Shapes& factors) {
  std::vector<double> weights;
  for (int f = 0; f < model.n_field(); ++f) {
    model.for_each_point(
        [&](int t, int n, int p, int) { weights.push_back(field_weight(model, f, t, n, p)); });
  }
  return shapes_of(
      model, model.n_field(), [&](int f, VelocityIndex v, int theta, int point, std::size_t i) {
        return weights[f * model.n_points() + point] * model.plasma.species[v.species].charge *
               model.density(theta, v.species) * model.velocity.weight(v) * factors[i];
      });
}

}  // namespace

LineFields::LineFields(const PhaseSpace& whole)
    : space(whole),
      model(space.model),
      line(model),
      pool(space.device, static_cast<int>(space.state_size())),
      factors(factors_of(space)),
      potentials(shapes_of(model, model.n_field(),
                           [&](int, VelocityIndex v, int, int, std::size_t i) {
                             const Species& species = model.plasma.species[v.species];
                             return species.charge / species.temperature * factors[i];
                           })),
      moments(moments_of(model, factors)),
      potentials_(space.device, potentials),
      energy_weights_(space.device,
                      shapes_of(model, 1,
                                [&](int, VelocityIndex v, int theta, int, std::size_t) {
                                  return energy_weight(v, theta);
                                })),
      plain_(feedback_of(moments)) {
  const VelocityGrid& grid = model.velocity;
  const int n_shells = grid.n_species * grid.n_energy;
  const int n_field = model.n_field();
  std::vector<double> negations(space.per_point(n_field * n_field));
  for (int i = 0; i < model.n_points() * n_field; ++i) negations[i * n_field + i % n_field] = -1;
  negations_ = {space.device, negations};
  sums_ = {space.device, space.per_point((n_shells + 1) * AddPotential::most_fields)};
  // A CPU wants long rows, and a GPU many crews.
  kernel_.points_per_item = space.device.backend() == "cpu" ? 96 : 16;
  kernel_.n_points = model.n_points();
  kernel_.n_shells = n_shells;
  kernel_.n_xi = grid.n_xi;
  kernel_.n_field = n_field;
  kernel_.potentials = potentials_.data();
  kernel_.sums = sums_.data();
  parts_ = Buffer<Complex>(space.device, n_parts());
}

double LineFields::energy_weight(VelocityIndex v, int theta) const {
  return model.density(theta, v.species) * model.plasma.species[v.species].temperature *
         model.velocity.weight(v) * model.line.weight[theta];
}

LineFields::Feedback LineFields::feedback_of(const Shapes& weights) const {
  const int count = model.n_field();
  std::vector<Matrix> matrices(model.n_points(), Matrix::identity(count));
  for (int entry = 0; entry < count * count; ++entry) {
    const int f = entry / count;
    const int source = entry % count;
    for (int v = 0; v < model.velocity.size(); ++v) {
      const double* weight = &weights[index(f, v, 0)];
      const double* potential = &potentials[index(source, v, 0)];
      for (Matrix& matrix : matrices) matrix(f, source) -= *weight++ * *potential++;
    }
  }
  std::vector<double> responses;
  for (const Matrix& matrix : matrices) {
    const Matrix inverted = inverse(matrix);
    responses.insert(responses.end(), inverted.values().begin(), inverted.values().end());
  }
  return {{space.device, weights}, {space.device, responses}};
}

AddPotential LineFields::kernel_for(const Feedback& feedback, const Distribution& in,
                                    const Distribution& out) const {
  AddPotential kernel = kernel_;
  kernel.weights = feedback.weights.data();
  kernel.responses = feedback.responses.data();
  kernel.in = in.data();
  kernel.out = out.data();
  return kernel;
}

Distribution LineFields::solve(const Feedback& feedback, const Distribution& values) const {
  Distribution result = pool.take();
  space.device.launch(kernel_for(feedback, values, result));
  return result;
}

void LineFields::remove_potential(Distribution& big_h) const {
  AddPotential kernel = kernel_for(plain_, big_h, big_h);
  kernel.responses = negations_.data();
  space.device.launch(kernel);
}

Distribution LineFields::dual(const Distribution& h, const Distribution* g, Complex* parts) const {
  Distribution result = pool.take();
  AddPotential kernel = kernel_for(plain_, h, result);
  kernel.scale = energy_weights_.data();
  kernel.partner = g == nullptr ? nullptr : g->data();
  kernel.inner_products = parts;
  space.device.launch(kernel);
  return result;
}

Amplitude LineFields::product(const Distribution& g, const Distribution& h) const {
  dual(h, &g, parts_.data());
  Amplitude sum = 0;
  for (const Complex part : parts_.download()) sum += Amplitude(part.re, part.im);
  return sum;
}

}  // namespace larmor
