#include "files/output/time_series.hpp"

#include <fmt/core.h>

#include <cmath>

#include "files/layout/file.hpp"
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

RecordShape record_shape_of(const Model& model) {
  const Output& output = model.parameters.output;
  RecordShape shape;
  shape.n_toroidal = model.spectrum.n_toroidal;
  shape.n_species = model.plasma.n_species();
  shape.n_field = model.n_field();
  shape.n_radial = model.spectrum.n_radial;
  shape.n_theta = model.n_theta();
  shape.n_energy = model.velocity.n_energy;
  shape.n_xi = model.velocity.n_xi;
  shape.box_size = model.parameters.resolution.box_size;
  shape.theta_plot = output.theta_count;
  shape.n_global = output.flux_harmonics;
  shape.real_bytes = output.double_precision ? 8 : 4;
  shape.has_exchange = output.exchange;
  shape.is_zonal_test = model.parameters.initial.zonal_test != ZonalTest::none;
  return shape;
}

std::vector<TimeSeries> time_series_of(const Model& model) {
  const Output& output = model.parameters.output;
  const NumberFormat format{output.double_precision};
  const RecordShape shape = record_shape_of(model);
  std::vector<TimeSeries> files;
  const auto add = [&](const SeriesFile& file, bool is_wanted, auto record) {
    files.push_back({file.name, is_wanted, static_cast<Offset>(file.record_bytes()), record});
  };
  const auto add_binary = [&](const SeriesFile& file, bool is_wanted, auto values) {
    add(file, is_wanted,
        [=](const PrintStep& print) { return format.binary(values(print.measurement)); });
  };

  const auto kinds = static_cast<int>(shape.n_flux_kinds());
  add_binary(series::fluxes(shape, false), true, [=](const Measurement& m) {
    return flux_spectrum(m.fluxes, &Fluxes::average, kinds);
  });
  add_binary(series::fluxes(shape, true), true, [=](const Measurement& m) {
    return flux_spectrum(m.fluxes, &Fluxes::central, kinds);
  });
  for (int i = 0; i < 3; ++i) {
    add_binary(series::flux_harmonics(shape, i), output.global_fluxes,
               [=](const Measurement& m) { return flux_harmonics(m.fluxes, i); });
    add_binary(series::moments(shape, i), output.moments, [=](const Measurement& m) {
      return std::span(m.moments).subspan(m.moments.size() / 3 * i, m.moments.size() / 3);
    });
  }
  for (int f = 0; f < model.n_field(); ++f) {
    const std::size_t first = static_cast<std::size_t>(f) * model.n_points();
    add_binary(series::planes(shape, f), f == 0 || output.all_fields,
               [&model, first](const Measurement& m) {
                 return at_plotted_thetas(model, &m.fields[first]);
               });
    add_binary(series::field_line(shape, f), is_ballooning_mode(model) || shape.is_zonal_test,
               [&model, first](const Measurement& m) {
                 return along_field_line(model, &m.fields[first]);
               });
  }
  add_binary(series::field_line(shape, series::parallel_electric), is_ballooning_mode(model),
             [&model](const Measurement& m) {
               return along_field_line(model, m.parallel_electric.data());
             });
  add(series::distribution(shape), writes_distribution(model),
      [&model](const PrintStep& print) { return distribution(model, print.measurement); });

  const SeriesFile frequencies = series::frequencies(shape);
  add(frequencies, true, [=](const PrintStep& print) {
    std::vector<Complex> values;
    values.reserve(print.measurement.frequencies.size());
    for (const Frequency& mode : print.measurement.frequencies) values.push_back(mode.value);
    return frequencies.real_bytes > 0 ? format.binary(values)
                                      : format.row({values[0].re, values[0].im});
  });
  add(series::checksums(), true, [](const PrintStep& print) {
    return fmt::format("{:18.12E}\n", print.measurement.checksum);
  });
  // Last, because readers count its rows to learn how many records the others hold.
  add(series::times(), true, [=](const PrintStep& print) {
    return format.row({print.time, print.error.fields, print.error.integration, print.substep});
  });
  return files;
}

}  // namespace larmor
