#include "run/summary_file.hpp"

#include <fmt/core.h>

#include <iostream>

#include "analysis/summarize.hpp"
#include "output/console.hpp"
#include "output/file.hpp"
#include "parallel/failure.hpp"
#include "run/commands.hpp"
#include "support/stop_signal.hpp"

namespace larmor {

constexpr const char* summary_file = "summary.json";

void remove_summary(const std::filesystem::path& directory) {
  const std::filesystem::path path = directory / summary_file;
  std::error_code error;
  std::filesystem::remove(path, error);
  if (!error) return;
  throw ResourceError(fmt::format("cannot remove {}: {}", path.string(), error.message()));
}

RunSummary write_summary(const Options& options, const Ending& ending) {
  RunSummary summary = summarize({options.directory, options.overrides, ending, {}});
  replace_file(options.directory / summary_file, summary_json(summary));
  return summary;
}

ExitStatus print_summary(const World& world, const Options& options) {
  stop_listening();
  const auto print = [&] {
    const SummaryRequest request{options.directory, options.overrides, {}, options.window};
    std::cout << summary_json(summarize(request)) << std::flush;
    if (!std::cout) throw ResourceError("cannot write to the standard output");
  };
  const auto work = [&] {
    on_root(world.ranks(), print);
    return ExitStatus::finished;
  };
  return guard(world, work, [](const Error& error) { Console(true).failed(error.what()); });
}

}  // namespace larmor
