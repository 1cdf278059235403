#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <thread>

#include "input/deck.hpp"
#include "output/earlier_output.hpp"
#include "parallel/failure.hpp"
#include "run/commands.hpp"
#include "run/directory_lock.hpp"
#include "run/expectation.hpp"
#include "run/simulation.hpp"
#include "run/site.hpp"
#include "run/summary_file.hpp"
#include "support/stop_signal.hpp"

namespace larmor {
namespace {

// A killed GPU rank holds the lock until its driver lets it go.
constexpr std::chrono::seconds lock_patience{5};

// Output that cannot be continued is refused before set-up, which may take minutes.
void require_continuable_output(const Survey& survey, const Model& model,
                                const std::filesystem::path& directory) {
  if (survey.is_fresh_start() || !survey.candidates.front().tag) return;
  std::optional<bool> had_exchange;
  if (const auto& sidecar = survey.candidates.front().sidecar) {
    had_exchange = sidecar->moment_slices > 0;
  }
  require_same_records(model, directory, had_exchange);
}

ProcessGrid fitting_grid(const Model& model, const Site& site, const GridRequest& request) {
  const Plan plan = make_plan(model, site.machine, request);
  if (plan.fits) return plan.grid;
  const std::optional<int> enough = fewest_ranks(model, site.machine);
  throw ResourceError(fmt::format(
      "this run needs {} of memory for each rank, and the {} back end ({}) has {}: {}",
      format_bytes(plan.memory_per_rank), site.chosen.device->backend(),
      site.chosen.device->description(), format_bytes(site.machine.memory),
      enough ? fmt::format("it would fit on {} ranks with that much each", *enough)
             : "no number of ranks with that much each is enough, so lower the resolution"));
}

ExitStatus run(const World& world, const Options& options, const Reporter& reporter) {
  const Communicator& ranks = world.ranks();
  if (options.until && !(std::isfinite(*options.until) && *options.until >= 0)) {
    throw InputError("--until must be a time that is finite and not negative");
  }
  // A node that cannot read the input may not reach the event log either, so the root reports.
  Deck deck;
  on_each(ranks, [&] { deck = read_deck(options.directory, options.overrides); });
  for (const Finding& finding : deck.warnings) reporter.notice(true, finding.text());
  for (const Finding& finding : deck.notes) reporter.notice(false, finding.text());
  Plasma plasma;
  on_each(ranks, [&] { plasma = make_plasma(deck.parameters, options.directory); });
  const Model model(deck.parameters, plasma);

  const Site site(world, options);
  if (options.no_step_events) site.chosen.device->stop_timing();
  if (!site.chosen.why_not_cuda.empty())
    reporter.notice(false, "using the CPU: " + site.chosen.why_not_cuda);
  const CheckpointStore store(options.directory, model.parameters.output.restart_preservation);
  Survey survey;
  ProcessGrid grid;
  on_root(ranks, [&] {
    grid = fitting_grid(model, site, options.grid);
    store.recover();
    survey = survey_checkpoints(store, shape_of(model));
    require_continuable_output(survey, model, options.directory);
  });
  ranks.broadcast_value(grid);
  broadcast(survey, ranks);

  if (grid.size() < ranks.size()) {
    reporter.notice(true, fmt::format("only {} of the {} ranks can share this small a problem",
                                      grid.size(), ranks.size()));
  }
  const Layout layout = site.layout(grid);
  if (layout.network == "tcp") reporter.notice(true, tcp_warning);
  const bool is_idle = ranks.rank() >= grid.size();
  const Communicator working = ranks.split(is_idle ? 1 : 0, 0);
  if (is_idle) return ExitStatus::finished;

  Team team(working, grid, site.machine.cuda_aware);
  Simulation simulation(model, *site.chosen.device, team, options, store, reporter);
  simulation.start(survey, options.until, layout);
  const bool has_idle_ranks = grid.size() < ranks.size();
  return exit_status_of(simulation.run(
      [&] { return stop_requested() || (has_idle_ranks && world.stop_was_passed_on()); }));
}

void try_to(const std::function<void()>& work) {
  try {
    work();
  } catch (const ResourceError&) {
    return;
  }
}

}  // namespace

ExitStatus solve(const World& world, const Options& options) {
  const Communicator& ranks = world.ranks();
  Console console(ranks.is_root());
  EventLog events;  // opened only with the lock, or it would mix with another solver's
  std::optional<DirectoryLock> lock;
  int attempt = 0;

  const auto open_log = [&](std::chrono::seconds patience) {
    lock.emplace(options.directory, patience);
    remove_summary(options.directory);
    events = EventLog(options.directory);
  };
  const auto work = [&] {
    const Reporter reporter{events, console};
    try {
      require_expected_world(world, options);
    } catch (const ResourceError&) {
      if (is_false_root(world)) {
        // The launcher ends them all when one exits, so the true root gets time to report.
        std::this_thread::sleep_for(std::chrono::seconds(3));
      } else if (ranks.is_root()) {
        try_to([&] { open_log({}); });  // or the console alone tells of the failure at hand
      }
      throw;
    }
    on_root(ranks, [&] {
      open_log(lock_patience);
      if (!lock->warning().empty()) reporter.notice(true, lock->warning());
    });
    attempt = events.attempt();
    ranks.broadcast_value(attempt);
    return run(world, options, reporter);
  };
  return guard(world, work, [&](const Error& error) {
    console.failed(error.what());
    if (!lock && attempt == 0) return;
    // The directory may be missing, full or read-only, which the console has just been told.
    try_to([&] { write_summary(options, {name_of(error.status()), error.what()}); });
    try_to([&] {
      if (!ranks.is_root()) events = EventLog(options.directory, attempt);
      events.failed(error);
    });
  });
}

}  // namespace larmor
