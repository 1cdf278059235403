#include "files/output/cgyro_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "files/layout/file.hpp"
#include "files/layout/names.hpp"
#include "files/layout/records.hpp"
#include "files/output/setup_files.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/math.hpp"

namespace larmor {
namespace {

constexpr int timing_header_lines = 5;

// Scripts written for CGYRO look for the lines marked (CGYRO), so those keep its wording.
std::string info(const Model& model) {
  const SpectralGrid& spectrum = model.spectrum;
  const Plasma& plasma = model.plasma;
  const double kx = 2 * pi * spectrum.rho / spectrum.length;
  const double ky = spectrum.toroidal_wavenumber * spectrum.rho;
  std::string text = fmt::format("{} larmor-solve {}\n", info_signature, LARMOR_VERSION);
  text += fmt::format("INFO: (CGYRO) Ion direction: omega {} 0\n\n", ky < 0 ? '>' : '<');
  text +=
      fmt::format(" n_theta | n_species | n_energy | n_xi\n{:6}{:11}{:12}{:9}\n\n", model.n_theta(),
                  plasma.n_species(), model.velocity.n_energy, model.velocity.n_xi);
  text += "           n    Delta      Max     L/rho\n";
  const auto direction = [&](const char* name, int count, double spacing, int highest) {
    text += fmt::format(" {}*rho:{:4} {:8.3f} {:8.3f} {:9.2f}\n", name, count, spacing,
                        spacing * highest, 2 * pi / spacing);
  };
  direction("kx", spectrum.n_radial, kx, spectrum.radial_number(spectrum.n_radial - 1));
  direction("ky", spectrum.n_toroidal, ky, spectrum.toroidal_number(spectrum.n_toroidal - 1));
  text += "\n i     z   n/n_norm   T/T_norm   m/m_norm       a/Ln       a/Lt         nu\n";
  for (int i = 0; i < plasma.n_species(); ++i) {
    const Species& s = plasma.species[i];
    text += fmt::format("{:2} {:5g} {:10.3E} {:10.3E} {:10.3E} {:10.3E} {:10.3E} {:10.3E}\n", i + 1,
                        s.charge, s.density, s.temperature, s.mass, s.density_gradient,
                        s.temperature_gradient, s.collision_frequency);
  }
  return text + '\n';
}

std::string timing_header(double setup_seconds) {
  return fmt::format(
      "Setup time\n"
      "     input    str_init     nl_init   coll_init     io_init \n"
      "{0:10.3f}  {1:10.3f}  {0:10.3f}  {0:10.3f}  {0:10.3f}\n"
      "Run time\n"
      "     str      str_mem   str_comm      nl        nl_mem    nl_comm      field  field_com"
      "      shear      coll    coll_mem  coll_comm      io         TOTAL \n",
      0.0, setup_seconds);
}

}  // namespace

CgyroFiles::CgyroFiles(const Model& model, std::filesystem::path directory, bool is_writer)
    : model_(model), directory_(std::move(directory)) {
  if (is_writer && !model.parameters.output.silent) series_ = time_series_of(model);
}

void CgyroFiles::keep(Offset rows, const Notify& notify) {
  rows_ = rows;
  if (series_.empty()) return;

  // out.cgyro.time first, so that it never promises more than the others hold.
  std::vector<Offset> kept(series_.size());
  for (std::size_t i = series_.size(); i-- > 0;) kept[i] = trim(series_[i]);
  rows_ = *std::max_element(kept.begin(), kept.end());
  if (rows_ < rows) {
    notify(true, fmt::format("the output files have only {} of the checkpoint's {} rows; new rows "
                             "follow those",
                             rows_, rows));
  }
  for (std::size_t i = 0; i < series_.size(); ++i) {
    if (!series_[i].is_wanted) continue;
    pad(series_[i], rows_ - kept[i]);
    if (kept[i] == rows_) continue;
    notify(true, fmt::format("{} lacked {} of the {} rows so far, which now hold zeros",
                             series_[i].name, rows_ - kept[i], rows_));
  }
}

void CgyroFiles::start(double setup_seconds) const {
  if (series_.empty()) return;
  write_setup_files(model_, directory_);
  replace_file(directory_ / info_file, info(model_));
  start_timing(setup_seconds);
}

// Returns how many rows are left.
Offset CgyroFiles::trim(const TimeSeries& series) const {
  const std::filesystem::path path = directory_ / series.name;
  if (!std::filesystem::exists(path)) return 0;
  Lines kept;
  if (series.record_bytes == 0) {
    kept = first_lines(path, rows_);
  } else {
    const auto size = static_cast<Offset>(std::filesystem::file_size(path));
    kept.count = std::min(rows_, size / series.record_bytes);
    kept.bytes = kept.count * series.record_bytes;
  }
  std::filesystem::resize_file(path, kept.bytes);
  return kept.count;
}

// Readers take record i of every file to be of the same time.
void CgyroFiles::pad(const TimeSeries& series, Offset missing) const {
  append(series.name, "");
  if (series.record_bytes > 0) {
    std::filesystem::resize_file(directory_ / series.name, rows_ * series.record_bytes);
    return;
  }
  PrintStep blank{};
  blank.measurement.frequencies.resize(1);
  for (Offset i = 0; i < missing; ++i) append(series.name, series.record(blank));
}

void CgyroFiles::start_timing(double setup_seconds) const {
  const std::filesystem::path path = directory_ / timing_file;
  const Lines kept = first_lines(path, timing_header_lines + rows_);
  if (kept.count > timing_header_lines) {
    std::filesystem::resize_file(path, kept.bytes);
  } else {
    replace_file(path, timing_header(setup_seconds));
  }
  // CGYRO reads a line for each row when it restarts.
  for (Offset i = std::max<Offset>(kept.count - timing_header_lines, 0); i < rows_; ++i) {
    add_timing({});
  }
}

void CgyroFiles::add(const PrintStep& print) {
  if (series_.empty()) return;
  try {
    for (const TimeSeries& series : series_) {
      if (series.is_wanted) append(series.name, series.record(print));
    }
  } catch (const ResourceError&) {
    for (const TimeSeries& series : series_) trim(series);
    throw;
  }
  ++rows_;
}

void CgyroFiles::flush() const {
  if (series_.empty()) return;
  for (const TimeSeries& series : series_) {
    if (series.is_wanted) flush_to_disk(directory_ / series.name);
  }
  flush_to_disk(directory_ / timing_file);
}

void CgyroFiles::add_timing(const PhaseTimes& times) const {
  const auto waiting = [&](Phase phase) { return times.communication[static_cast<int>(phase)]; };
  const auto working = [&](Phase phase) { return times[phase] - waiting(phase); };
  std::string line;
  for (const double seconds :
       {working(Phase::linear), 0.0, waiting(Phase::linear), working(Phase::nonlinear), 0.0,
        waiting(Phase::nonlinear), working(Phase::fields), waiting(Phase::fields),
        times[Phase::shear], working(Phase::collisions), 0.0, waiting(Phase::collisions),
        times[Phase::output] + times[Phase::checkpoint], times.total()}) {
    line += fmt::format("{:10.3f} ", seconds);
  }
  line.back() = '\n';
  append(timing_file, line);
}

void CgyroFiles::finish(Outcome outcome) const {
  if (outcome == Outcome::stopped) return append(info_file, "INFO: (LARMOR) Stopped on request\n");
  std::string message = "Linear terminated at max time";
  if (outcome == Outcome::converged) message = "Linear converged";
  if (model_.parameters.nonlinear_flag) message = "Normal";
  if (outcome == Outcome::stable) message = "Linear mode decayed to underflow (stable)";
  if (outcome == Outcome::stable && model_.parameters.eigen_modes > 0) {
    message = "No linear mode grows (stable)";
  }
  append(info_file, "EXIT: (CGYRO) " + message + '\n');
}

void CgyroFiles::fail(const std::string& message) const {
  append(info_file, "ERROR: (CGYRO) " + message + '\n');
}

void CgyroFiles::append(const std::string& name, const std::string& bytes) const {
  if (!series_.empty()) append_to_file(directory_ / name, bytes);
}

}  // namespace larmor
