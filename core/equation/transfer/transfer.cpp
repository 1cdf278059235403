#include "equation/transfer/transfer.hpp"

#include <algorithm>
#include <cmath>

#include "equation/transfer/plane_map.hpp"
#include "equation/transfer/velocity_map.hpp"
#include "runtime/parallel/failure.hpp"
#include "runtime/support/math.hpp"
#include "runtime/support/parallel.hpp"

namespace larmor {
namespace {

Interval velocities_of(const Model& model, int species) {
  return {species * model.velocity.per_species(), model.velocity.per_species()};
}

double coupling_of(const Model& model, int species) {
  return model.plasma.species[species].charge / model.plasma.species[species].temperature;
}

// What is carried is G, from which the new grid's own fields follow: see ModeFields.
class Transfer {
 public:
  Transfer(const Model& before, const StateReader& read, const PhaseSpace& space);

  // This rank's velocities of a new mode's h.
  std::vector<ModePart> mode(int n) const;

  double share_within_grid() const { return waves_ > 0 ? waves_within_grid_ / waves_ : 0; }

 private:
  void solve_old_fields();
  void measure_spectrum();
  std::span<const PointFields> old_fields(int old_n) const {
    return std::span(old_fields_).subspan(static_cast<Offset>(old_n) * old_points_, old_points_);
  }
  double intensity(int old_n, int old_p) const;
  double scale_of(int n) const;
  ModePart old_h(int old_species, int old_n) const;
  ModePart old_g(int species, int old_n) const;
  void add_seed(int n, ModePart& part) const;

  const Model& before_;
  const Model& after_;
  const StateReader& read_;
  const PhaseSpace& space_;
  ModeMatch match_;
  VelocityMap velocity_map_;
  int old_points_;                       // of one toroidal mode
  std::vector<PointFields> old_fields_;  // [n][p][θ]

  // Sums of the old intensity.
  std::vector<double> represented_;  // over the modes that each new toroidal mode stands for
  double waves_ = 0;                 // over all but the zonal modes
  double waves_within_grid_ = 0;
  double waves_times_ky_ = 0;
};

Transfer::Transfer(const Model& before, const StateReader& read, const PhaseSpace& space)
    : before_(before),
      after_(space.model),
      read_(read),
      space_(space),
      match_(before_, after_),
      velocity_map_(before_, after_),
      old_points_(before.spectrum.n_radial * before.n_theta()),
      old_fields_(before.n_points()),
      represented_(after_.spectrum.n_toroidal) {
  solve_old_fields();
  measure_spectrum();
}

void Transfer::solve_old_fields() {
  const Communicator& ranks = space_.team.all;
  on_each(ranks, [&] {
    for (int n = ranks.rank(); n < before_.spectrum.n_toroidal; n += ranks.size()) {
      ModeFields equations(before_, n);
      for (int s = 0; s < before_.plasma.n_species(); ++s) equations.add_moments(old_h(s, n));
      std::ranges::copy(equations.solve_from_h(),
                        &old_fields_[static_cast<Offset>(n) * old_points_]);
    }
  });
  ranks.sum(std::span(reinterpret_cast<Complex*>(old_fields_.data()), 3 * old_fields_.size()));
}

double Transfer::intensity(int old_n, int old_p) const {
  double sum = 0;
  for (int t = 0; t < before_.n_theta(); ++t) {
    const Complex phi = old_fields(old_n)[old_p * before_.n_theta() + t].phi;
    sum += before_.line.weight[t] * (square(phi.re) + square(phi.im));
  }
  return sum;
}

void Transfer::measure_spectrum() {
  const SpectralGrid& old = before_.spectrum;
  for (int old_n = 0; old_n < old.n_toroidal; ++old_n) {
    const std::optional<int> n = match_.new_toroidal(old_n);
    for (int old_p = 0; old_p < old.n_radial; ++old_p) {
      const double own = intensity(old_n, old_p);
      const bool is_within_grid = n && match_.new_radial(*n, old_p);
      if (is_within_grid) represented_[*n] += own;
      if (old_n == 0) continue;
      waves_ += own;
      waves_times_ky_ += own * std::abs(old.ky(old_n) * old.rho);
      if (is_within_grid && match_.old_toroidal(*n)) waves_within_grid_ += own;
    }
  }
}

// h/ρ stays as it was, and so the flux in gyroBohm units. A smaller box has fewer modes, which take
// the intensity of those between them. The limit is for a spectrum in which they had next to none.
double Transfer::scale_of(int n) const {
  const std::optional<int> old_n = match_.old_toroidal(n);
  double paired = 0;
  for (int p = 0; p < after_.spectrum.n_radial; ++p) {
    const std::optional<int> old_p = match_.old_radial(n, p);
    if (old_n && old_p) paired += intensity(*old_n, *old_p);
  }
  const double gain = paired > 0 ? std::min(represented_[n] / paired, 4 * match_.crowding()) : 1;
  return std::sqrt(gain) * after_.spectrum.rho / before_.spectrum.rho;
}

ModePart Transfer::old_h(int old_species, int old_n) const {
  ModePart part(velocities_of(before_, old_species), old_points_);
  parallel_for(part.velocities.count, [&](int i) {
    read_(part.velocities.first + i, old_n, part.at(part.velocities.first + i));
  });
  return part;
}

// Of a new species, on the old grids. It has the h of its partner, which is mostly carried along by
// the E×B flow whatever the charge, and its own response to φ.
ModePart Transfer::old_g(int species, int old_n) const {
  const double coupling = coupling_of(after_, species);
  const std::span<const PointFields> fields = old_fields(old_n);
  if (const auto partner = nearest_species(before_.plasma, after_.plasma, species)) {
    ModePart part = old_h(*partner, old_n);
    // With no A∥ to balance it, the electrons' odd h would be a large current.
    const double odd = after_.n_field() == 1 ? 1 : 0;
    ModeFields(before_, old_n).add_potential(fields, {1, odd, coupling}, part);
    return part;
  }

  // Adiabatic electrons have H = (z/T)·⟨φ⟩.
  ModePart part(velocities_of(before_, 0), old_points_);
  const int n_theta = before_.n_theta();
  for (int first = 0; old_n == 0 && first < old_points_; first += n_theta) {
    Complex average{};
    for (int t = 0; t < n_theta; ++t) average += before_.line.weight[t] * fields[first + t].phi;
    for (int v = 0; v < part.velocities.count; ++v) {
      std::ranges::fill(part.at(v).subspan(first, n_theta), coupling * average);
    }
  }
  return part;
}

// The seed of a new wave is a parallel flow of the ions, which has no potential and no flux.
// Together the seeds have under 1% of the old intensity, and the short ones far less, or they would
// limit the step. Zonal modes need none, since the waves drive them.
void Transfer::add_seed(int n, ModePart& part) const {
  const VelocityGrid& grid = after_.velocity;
  const SpectralGrid& spectrum = after_.spectrum;
  const int species = grid.unpack(part.velocities.first).species;
  if (n == 0 || waves_ == 0 || coupling_of(after_, species) < 0) return;
  const double level =
      0.1 * std::sqrt(waves_ / after_.plane_size()) * spectrum.rho / before_.spectrum.rho;
  for (int p = 0; p < spectrum.n_radial; ++p) {
    if (match_.old_radial(n, p)) continue;
    const double wavenumber = std::hypot(spectrum.kx(p), spectrum.ky(n)) * spectrum.rho;
    const double size = level / (1 + square(wavenumber * waves_ / waves_times_ky_));
    const double phase = square(spectrum.radial_number(p) + std::numbers::phi * n);  // scattered
    for (int i = part.velocities.first; i < part.velocities.end(); ++i) {
      const VelocityIndex v = grid.unpack(i);
      const double flow = size * grid.speed[v.energy] * grid.xi[v.pitch];
      for (int t = 0; t < after_.n_theta(); ++t) {
        part.at(i)[p * after_.n_theta() + t] = (flow * square(std::cos(after_.line.theta[t] / 2))) *
                                               Complex{std::cos(phase), std::sin(phase)};
      }
    }
  }
}

std::vector<ModePart> Transfer::mode(int n) const {
  const std::optional<int> old_n = match_.old_toroidal(n);
  ModeFields equations(after_, n);
  std::vector<ModePart> parts;
  on_each(space_.team.velocity, [&] {
    const PlaneMap plane_map(before_, after_, match_, n, scale_of(n));
    for (int s = 0; s < after_.plasma.n_species(); ++s) {
      const Interval own = space_.block.slices & velocities_of(after_, s);
      if (own.count == 0) continue;
      parts.push_back(old_n ? plane_map(velocity_map_(old_g(s, *old_n), own))
                            : ModePart(own, after_.spectrum.n_radial * after_.n_theta()));
      equations.add_moments(parts.back());
    }
  });
  equations.sum_over(space_.team.velocity);
  const std::vector<PointFields> fields = equations.solve_from_g();
  for (ModePart& part : parts) {
    const int species = after_.velocity.unpack(part.velocities.first).species;
    equations.add_potential(fields, {-1, 0, coupling_of(after_, species)}, part);
    add_seed(n, part);
  }
  return parts;
}

// From [velocity][n][p][θ], in which a mode can be uploaded in few pieces, to the state's order.
void put_in_order(const PhaseSpace& space, StatePointer h) {
  const PhaseSpaceView& view = space.view();
  const int plane = view.n_toroidal * view.n_radial;
  std::vector<Complex> ordered(view.n_points);
  for (int v = 0; v < space.block.slices.count; ++v) {
    const std::vector<Complex> slice = download(space.device, view.slice(h, v), view.n_points);
    for (int t = 0; t < view.n_theta; ++t) {
      for (int i = 0; i < plane; ++i) ordered[t * plane + i] = slice[i * view.n_theta + t];
    }
    upload(space.device, view.slice(h, v), ordered);
  }
}

}  // namespace

double transfer_state(const Model& before, const StateReader& read, const PhaseSpace& space,
                      StatePointer h) {
  const Transfer transfer(before, read, space);
  const Block& block = space.block;
  for (int n = 0; n < block.toroidal.count; ++n) {
    for (const ModePart& part : transfer.mode(block.toroidal.first + n)) {
      for (int v = part.velocities.first; v < part.velocities.end(); ++v) {
        const StatePointer slice = space.view().slice(h, v - block.slices.first);
        upload(space.device, slice + static_cast<Offset>(n) * part.n_points,
               std::vector<Complex>(part.at(v).begin(), part.at(v).end()));
      }
    }
  }
  put_in_order(space, h);
  return transfer.share_within_grid();
}

}  // namespace larmor
