#include "files/output/earlier_output.hpp"

#include <fmt/core.h>

#include <climits>
#include <fstream>

#include "files/output/file.hpp"
#include "problem/input/text.hpp"
#include "runtime/support/error.hpp"

namespace larmor {

namespace fs = std::filesystem;

Lines first_lines(const fs::path& path, Offset limit) {
  Lines lines;
  std::ifstream file(path, std::ios::binary);
  if (!file && fs::exists(path)) throw ResourceError("cannot read " + path.string());
  for (std::string line; lines.count < limit && std::getline(file, line) && !file.eof();) {
    ++lines.count;
    lines.bytes += static_cast<Offset>(line.size()) + 1;
  }
  if (file.bad()) throw ResourceError("cannot read " + path.string());
  return lines;
}

void require_same_records(const Model& model, const fs::path& directory,
                          std::optional<bool> had_exchange) {
  const Output& output = model.parameters.output;
  const Offset rows = first_lines(directory / "out.cgyro.time", LLONG_MAX).count;
  if (output.silent || rows == 0) return;

  std::vector<std::string> changes;
  const auto compare = [&](const char* key, std::optional<double> before, int now) {
    if (!before || *before == now) return;
    changes.push_back(fmt::format("{} was {} and is {} in the deck", key, *before, now));
  };
  if (fs::exists(directory / "out.cgyro.grids")) {
    const std::string grids = read_start_of_file(directory / "out.cgyro.grids", 1 << 28);
    const std::vector<std::string_view> lines = split_lines(grids);
    const auto value = [&](std::size_t line) {
      return line < lines.size() ? parse_number(trim(lines[line])) : std::nullopt;
    };
    compare("N_FIELD", value(2), model.n_field());
    if (fs::exists(directory / "bin.cgyro.lky_flux_n")) {
      compare("N_GLOBAL", value(9), output.flux_harmonics);
    }
    compare("THETA_PLOT", value(10), output.theta_count);
    // Older versions of CGYRO end the file before this flag.
    if (!lines.empty() && trim(lines.back()).size() == 1) {
      compare("HIPREC_FLAG", value(lines.size() - 1), output.double_precision);
    }
  }

  // No file of CGYRO's records EXCH_FLAG, but it adds a fourth kind of flux.
  const fs::path fluxes = directory / "bin.cgyro.ky_flux";
  if (!had_exchange && changes.empty() && fs::exists(fluxes)) {
    const Offset per_kind = rows * model.spectrum.n_toroidal * model.n_field() *
                            model.plasma.n_species() * (output.double_precision ? 8 : 4);
    const auto size = static_cast<Offset>(fs::file_size(fluxes));
    if (size == 3 * per_kind || size == 4 * per_kind) had_exchange = size == 4 * per_kind;
  }
  if (had_exchange) compare("EXCH_FLAG", *had_exchange ? 1 : 0, output.exchange);

  if (changes.empty()) return;
  throw InputError(fmt::format(
      "the output files cannot be continued with records of another shape: {}. Restore the deck, "
      "give --start-again, or move the output files away and keep the checkpoint",
      join(changes, ", ")));
}

}  // namespace larmor
