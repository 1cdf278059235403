#include "files/output/earlier_output.hpp"

#include <fmt/core.h>

#include "files/layout/names.hpp"
#include "files/layout/run_setup.hpp"
#include "files/output/time_series.hpp"
#include "problem/input/text.hpp"
#include "runtime/support/error.hpp"

namespace larmor {
namespace {

// A damaged file says nothing, and is about to be replaced.
std::map<std::string, double> stated_sizes(const std::filesystem::path& directory) {
  try {
    return read_grids(directory).values;
  } catch (const DamagedOutput&) {
    return {};
  }
}

}  // namespace

void require_same_records(const Model& model, const std::filesystem::path& directory,
                          std::optional<bool> had_exchange) {
  const Output& output = model.parameters.output;
  const Offset rows = count_rows(directory);
  if (output.silent || rows == 0) return;

  const RecordShape shape = record_shape_of(model);
  std::map<std::string, double> before = stated_sizes(directory);
  std::vector<std::string> changes;
  const auto compare = [&](const char* key, int now) {
    if (!before.contains(key) || before[key] == now) return;
    changes.push_back(fmt::format("{} was {} and is {} in the deck", key, before[key], now));
  };
  compare("N_FIELD", model.n_field());
  if (std::filesystem::exists(directory / series::flux_harmonics(shape, 0).name)) {
    compare("N_GLOBAL", output.flux_harmonics);
  }
  compare("THETA_PLOT", output.theta_count);
  compare("HIPREC_FLAG", output.double_precision);
  if (!had_exchange && changes.empty()) had_exchange = exchange_that_fits(directory, shape, rows);
  if (had_exchange) before["EXCH_FLAG"] = *had_exchange ? 1 : 0;
  compare("EXCH_FLAG", output.exchange);

  if (changes.empty()) return;
  throw InputError(fmt::format(
      "the output files cannot be continued with records of another shape: {}. Restore the deck, "
      "give --start-again, or move the output files away and keep the checkpoint",
      join(changes, ", ")));
}

}  // namespace larmor
