#include "run/summary_file.hpp"

#include <fmt/core.h>

#include <iostream>

#include "files/analysis/layout_json.hpp"
#include "files/analysis/summarize.hpp"
#include "files/layout/file.hpp"
#include "files/output/console.hpp"
#include "run/commands.hpp"
#include "runtime/parallel/failure.hpp"
#include "runtime/support/stop_signal.hpp"

namespace larmor {
namespace {

ExitStatus print_text(const World& world, const std::function<std::string()>& text) {
  stop_listening();
  const auto print = [&] {
    std::cout << text() << std::flush;
    if (!std::cout) throw ResourceError("cannot write to the standard output");
  };
  const auto work = [&] {
    on_root(world.ranks(), print);
    return ExitStatus::finished;
  };
  return guard(world, work, [](const Error& error) { Console(true).failed(error.what()); });
}

}  // namespace

void remove_summary(const std::filesystem::path& directory) {
  const std::filesystem::path path = directory / summary_file;
  std::error_code error;
  std::filesystem::remove(path, error);
  if (!error) return;
  throw ResourceError(fmt::format("cannot remove {}: {}", path.string(), error.message()));
}

RunSummary summary_after(const Options& options, const Ending& ending) {
  return summarize({options.directory, options.overrides, ending, {}});
}

void write_summary(const RunSummary& summary, const std::filesystem::path& directory) {
  replace_file(directory / summary_file, summary_json(summary));
}

ExitStatus print_summary(const World& world, const Options& options) {
  return print_text(world, [&] {
    return summary_json(summarize({options.directory, options.overrides, {}, options.window}));
  });
}

ExitStatus print_layout(const World& world, const Options& options) {
  return print_text(world, [&] { return layout_json(options.directory); });
}

}  // namespace larmor
