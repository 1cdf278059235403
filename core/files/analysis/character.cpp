#include "files/analysis/character.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

#include "answers/statistics/series.hpp"
#include "files/analysis/history.hpp"
#include "files/analysis/mode_name.hpp"
#include "files/layout/modes_file.hpp"
#include "files/layout/names.hpp"

namespace larmor {
namespace {

using FieldLineValues = std::vector<std::complex<double>>;

// Empty if the file lacks the row, or has nothing sound in it.
std::vector<double> sound_record(const std::filesystem::path& directory, const SeriesFile& file,
                                 std::size_t row) {
  RecordFile records(directory, file);
  if (row >= records.rows()) return {};
  std::vector<double> record = records.read(row);
  const auto is_sound = [](double x) { return std::abs(x) < Series::largest_value; };
  return std::ranges::all_of(record, is_sound) ? record : std::vector<double>();
}

FieldLineValues complex_values(const std::vector<double>& record) {
  FieldLineValues values;
  for (std::size_t i = 0; i < record.size(); i += 2) values.emplace_back(record[i], record[i + 1]);
  return values;
}

std::optional<double> ratio_of(double part, double whole) {
  return whole > 0 ? std::optional(part / whole) : std::nullopt;
}

// Re Σ φ(θ)·φ*(−θ) over Σ (|φ(θ)|² + |φ(−θ)|²)/2, where the line holds both. With PX0 or an
// asymmetric surface, −θ lies between the grid's points.
std::optional<double> mirror_symmetry(const std::vector<double>& angle,
                                      const FieldLineValues& phi) {
  double overlap = 0;
  double power = 0;
  for (std::size_t i = 0; i < phi.size(); ++i) {
    const auto above =
        static_cast<std::size_t>(std::ranges::upper_bound(angle, -angle[i]) - angle.begin());
    if (above == 0 || above == angle.size()) continue;
    const double share = (angle[above] + angle[i]) / (angle[above] - angle[above - 1]);
    const std::complex<double> image = share * phi[above - 1] + (1 - share) * phi[above];
    overlap += std::real(phi[i] * std::conj(image));
    power += (std::norm(phi[i]) + std::norm(image)) / 2;
  }
  return ratio_of(overlap, power);
}

// The mean of |θ|, weighted by |φ|².
std::optional<double> width_along_line(const std::vector<double>& angle,
                                       const FieldLineValues& phi) {
  double moment = 0;
  double power = 0;
  for (std::size_t i = 0; i < phi.size(); ++i) {
    moment += std::abs(angle[i]) * std::norm(phi[i]);
    power += std::norm(phi[i]);
  }
  return ratio_of(moment, power);
}

// |Σ A∥| over Σ |A∥|
std::optional<double> tearing_parameter(const FieldLineValues& apar) {
  std::complex<double> sum;
  double size = 0;
  for (const std::complex<double> value : apar) {
    sum += value;
    size += std::abs(value);
  }
  return ratio_of(std::abs(sum), size);
}

// Σ |E∥| over Σ (|∂A∥/∂t| + |b·∇φ|), where E∥ = −∂A∥/∂t − b·∇φ.
std::optional<double> uncancelled_share(const FieldLineValues& epar, const FieldLineValues& apar,
                                        const ModeAnswer& mode) {
  if (apar.size() != epar.size()) return std::nullopt;
  const std::complex<double> rate{mode.growth_rate, -mode.frequency};
  double uncancelled = 0;
  double magnitudes = 0;
  for (std::size_t i = 0; i < epar.size(); ++i) {
    uncancelled += std::abs(epar[i]);
    magnitudes += std::abs(rate * apar[i]) + std::abs(epar[i] + rate * apar[i]);
  }
  return ratio_of(uncancelled, magnitudes);
}

// `fields` are φ, any others, and E∥.
void add_shape(const std::vector<double>& angle, const std::vector<FieldLineValues>& fields,
               const ModeAnswer& mode, ModeCharacter& character) {
  if (!std::ranges::is_sorted(angle)) return;
  character.symmetry = mirror_symmetry(angle, fields[0]);
  character.width = width_along_line(angle, fields[0]);
  if (const std::optional<double> symmetry = character.symmetry) {
    character.parity = *symmetry > 0.5 ? "ballooning" : *symmetry < -0.5 ? "tearing" : "mixed";
  }
  if (fields.size() == 2) return;
  character.tearing_parameter = tearing_parameter(fields[1]);
  character.parallel_field = uncancelled_share(fields.back(), fields[1], mode);
}

// `fluxes` are one toroidal mode's, as [field][kind][species].
void add_weights(std::span<const double> fluxes, const RunSetup& setup, ModeCharacter& character) {
  if (std::ranges::all_of(fluxes, [](double flux) { return flux == 0; })) return;
  character.weights.resize(setup.n_species);
  double magnetic = 0;
  double all = 0;
  for (std::size_t field = 0; field < setup.n_field; ++field) {
    for (std::size_t s = 0; s < setup.n_species; ++s) {
      const auto flux = [&](std::size_t kind) {
        return fluxes[(field * setup.n_flux_kinds() + kind) * setup.n_species + s];
      };
      const double energy = flux(History::energy);
      character.weights[s].particle += flux(0);
      character.weights[s].energy += energy;
      character.weights[s].momentum += flux(2);
      all += std::abs(energy);
      if (field > 0) magnetic += std::abs(energy);
    }
  }
  character.electromagnetic_share = ratio_of(magnetic, all);
}

// None, with a warning, if they are damaged: the eigenvalues still stand.
std::vector<SeriesFile> files_of_search(const std::filesystem::path& directory,
                                        const RunSetup& setup, RunSummary& summary) {
  try {
    ModesLayout layout = read_modes_layout(directory, setup);
    if (layout.modes == summary.eigenvalues.size()) return std::move(layout.series);
    throw DamagedOutput(std::string(modes_file) + " is from another search");
  } catch (const DamagedOutput& damage) {
    summary.warnings.push_back({"damaged_output", damage.what(), {}});
    return {};
  }
}

}  // namespace

void add_characters(const std::filesystem::path& directory, const SetupRecord& record,
                    const RunSetup& setup, bool has_weights, RunSummary& summary) {
  const std::size_t modes = summary.eigenvalues.size();
  if (modes == 0) return;
  const std::vector<SeriesFile> files =
      summary.mode_search ? files_of_search(directory, setup, summary) : series_of_mode(setup);

  for (std::size_t i = 0; i < modes; ++i) {
    ModeAnswer& mode = summary.eigenvalues[i];
    if (mode.growth_rate == 0 && mode.frequency == 0) continue;
    const std::size_t row = summary.mode_search ? i : summary.rows - 1;
    const std::size_t n = setup.n_toroidal == 1 ? 0 : i + 1;
    ModeCharacter character;
    // The ions' diamagnetic frequency has the sign of −ky, which has that of the plasma's current.
    character.direction = mode.frequency * record.ky[n] < 0 ? "ion" : "electron";

    std::vector<FieldLineValues> fields;
    for (std::size_t f = 1; f < files.size(); ++f) {
      fields.push_back(complex_values(sound_record(directory, files[f], row)));
    }
    if (!fields.empty()) add_shape(record.extended_angle, fields, mode, character);
    if (!files.empty()) {
      const std::vector<double> fluxes = sound_record(directory, files[0], row);
      const std::size_t width = fluxes.size() / setup.n_toroidal;
      add_weights(std::span(fluxes).subspan(n * width, width), setup, character);
    }
    character.name = likely_name(mode, character, record);
    if (!has_weights) character.weights.clear();
    mode.character = std::move(character);
  }
}

}  // namespace larmor
