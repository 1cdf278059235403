#include "files/output/time_series.hpp"

#include <fmt/core.h>

#include <cmath>

#include "files/output/file.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

using FluxAverage = double (Fluxes::*)(int, int, int, int) const;

// [n][field][kind][species]
std::vector<double> flux_spectrum(const Fluxes& fluxes, FluxAverage average, int kinds) {
  std::vector<double> values;
  for (int n = 0; n < fluxes.n_toroidal; ++n) {
    for (int f = 0; f < fluxes.n_field; ++f) {
      for (int i = 0; i < kinds * fluxes.n_species; ++i) {
        values.push_back((fluxes.*average)(i % fluxes.n_species, i / fluxes.n_species, f, n));
      }
    }
  }
  return values;
}

// [n][field][species][l]
std::vector<Complex> flux_harmonics(const Fluxes& fluxes, int kind) {
  std::vector<Complex> values;
  for (int n = 0; n < fluxes.n_toroidal; ++n) {
    for (int f = 0; f < fluxes.n_field; ++f) {
      const Complex* first = &fluxes.values[fluxes.index(0, 0, kind, f, n)];
      values.insert(values.end(), first, first + fluxes.n_species * fluxes.n_harmonics);
    }
  }
  return values;
}

// [n][plotted θ][p]
std::vector<Complex> at_plotted_thetas(const Model& model, const Complex* field) {
  const std::vector<int> thetas = plotted_thetas(model);
  std::vector<Complex> values;
  for (int n = 0; n < model.spectrum.n_toroidal; ++n) {
    for (const int t : thetas) {
      const Complex* first = field + model.point(t, n, 0);
      values.insert(values.end(), first, first + model.spectrum.n_radial);
    }
  }
  return values;
}

// [p][θ]. For a toroidal mode, p is in the order of the extended angle and the phase is continuous.
std::vector<Complex> along_field_line(const Model& model, const Complex* values) {
  const SpectralGrid& spectrum = model.spectrum;
  const int direction = spectrum.twist > 0 || spectrum.has_zonal_modes() ? 1 : -1;
  std::vector<Complex> line;
  for (int i = 0; i < spectrum.n_radial; ++i) {
    const int p = direction > 0 ? i : spectrum.n_radial - 1 - i;
    const double turns = direction * (spectrum.radial_number(p) + spectrum.ballooning_offset);
    const double angle =
        -2 * pi * turns * model.plasma.shape.safety_factor * spectrum.first_toroidal;
    for (int t = 0; t < model.n_theta(); ++t) {
      line.push_back(Complex{std::cos(angle), std::sin(angle)} * values[model.point(t, 0, p)]);
    }
  }
  return line;
}

// [energy][ξ][species][p][θ], always in single precision.
std::string distribution(const Model& model, const Measurement& measurement) {
  const VelocityGrid& grid = model.velocity;
  std::string bytes;
  for (int e = 0; e < grid.n_energy; ++e) {
    for (int i = 0; i < grid.n_xi * grid.n_species; ++i) {
      const std::size_t v =
          grid.index(i % grid.n_species, e, grid.pitch_in_ascending_order(i / grid.n_species));
      bytes += NumberFormat{false}.binary(
          along_field_line(model, &measurement.distribution[v * model.n_points()]));
    }
  }
  return bytes;
}

}  // namespace

std::vector<TimeSeries> time_series_of(const Model& model) {
  const Output& output = model.parameters.output;
  const NumberFormat format{output.double_precision};
  std::vector<TimeSeries> files;
  const auto add_binary = [&](const std::string& name, bool is_wanted, Offset reals, auto values) {
    files.push_back(
        {"bin.cgyro." + name, is_wanted, reals * (format.double_precision ? 8 : 4),
         [=](const PrintStep& print) { return format.binary(values(print.measurement)); }});
  };
  const auto add_text = [&](const std::string& name, auto line) {
    files.push_back({"out.cgyro." + name, true, 0, line});
  };

  const Offset n_toroidal = model.spectrum.n_toroidal;
  const Offset flux_count = n_toroidal * model.n_field() * model.plasma.n_species();
  const Offset plotted_reals = Offset{2} * model.plane_size() * output.theta_count;
  const Offset line_reals = Offset{2} * model.spectrum.n_radial * model.n_theta();

  const int kinds = output.exchange ? flux_kinds : energy_exchange;
  add_binary("ky_flux", true, flux_count * kinds, [=](const Measurement& m) {
    return flux_spectrum(m.fluxes, &Fluxes::average, kinds);
  });
  add_binary("ky_cflux", true, flux_count * kinds, [=](const Measurement& m) {
    return flux_spectrum(m.fluxes, &Fluxes::central, kinds);
  });

  const std::string moment_names[] = {"n", "e", "v"};
  const std::string field_names[] = {"phi", "apar", "bpar"};
  for (int i = 0; i < 3; ++i) {
    add_binary("lky_flux_" + moment_names[i], output.global_fluxes,
               2 * flux_count * (output.flux_harmonics + 1),
               [=](const Measurement& m) { return flux_harmonics(m.fluxes, i); });
    add_binary("kxky_" + moment_names[i], output.moments, plotted_reals * model.plasma.n_species(),
               [=](const Measurement& m) {
                 return std::span(m.moments).subspan(m.moments.size() / 3 * i,
                                                     m.moments.size() / 3);
               });
  }
  const bool zonal_test = model.parameters.initial.zonal_test != ZonalTest::none;
  for (int f = 0; f < model.n_field(); ++f) {
    const std::size_t first = static_cast<std::size_t>(f) * model.n_points();
    add_binary("kxky_" + field_names[f], f == 0 || output.all_fields, plotted_reals,
               [&model, first](const Measurement& m) {
                 return at_plotted_thetas(model, &m.fields[first]);
               });
    add_binary(field_names[f] + "b", is_ballooning_mode(model) || zonal_test, line_reals,
               [&model, first](const Measurement& m) {
                 return along_field_line(model, &m.fields[first]);
               });
  }
  add_binary("eparb", is_ballooning_mode(model), line_reals, [&model](const Measurement& m) {
    return along_field_line(model, m.parallel_electric.data());
  });
  files.push_back(
      {"bin.cgyro.hb", writes_distribution(model), 4 * line_reals * model.velocity.size(),
       [&model](const PrintStep& print) { return distribution(model, print.measurement); }});

  if (n_toroidal > 1) {
    add_binary("freq", true, 2 * n_toroidal, [](const Measurement& m) {
      std::vector<Complex> values;
      values.reserve(m.frequencies.size());
      for (const Frequency& frequency : m.frequencies) values.push_back(frequency.value);
      return values;
    });
  } else {
    add_text("freq", [=](const PrintStep& print) {
      const Complex frequency = print.measurement.frequencies[0].value;
      return format.row({frequency.re, frequency.im});
    });
  }
  add_text("prec", [](const PrintStep& print) {
    return fmt::format("{:18.12E}\n", print.measurement.checksum);
  });
  // Last, because readers count its rows to learn how many records the others hold.
  add_text("time", [=](const PrintStep& print) {
    return format.row({print.time, print.error.fields, print.error.integration, print.substep});
  });
  return files;
}

}  // namespace larmor
