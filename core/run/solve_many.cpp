#include <omp.h>

#include <algorithm>

#include "files/output/console.hpp"
#include "run/case_pool.hpp"
#include "run/commands.hpp"
#include "run/expectation.hpp"
#include "runtime/parallel/failure.hpp"

namespace larmor {
namespace {

std::vector<ExitStatus> solve_each(Options options) {
  const std::vector<std::filesystem::path> directories = std::exchange(options.directories, {});
  const int count = static_cast<int>(directories.size());
  const int at_once = std::min(count, options.at_once.value_or(omp_get_max_threads()));
  std::vector<ExitStatus> statuses(count, ExitStatus::stopped);
  {
    CasePool pool(at_once, std::max(1, omp_get_max_threads() / at_once));
    for (int i = 0; i < count; ++i) {
      pool.add([&, i] {
        Options own = options;
        own.directory = directories[i];
        if (!stop_requested()) statuses[i] = pool.solve_case(own, stop_requested);
        tell_of_end(own.directory, words_for(statuses[i]));
      });
    }
  }
  return statuses;
}

}  // namespace

ExitStatus solve_many(const World& world, const Options& options) {
  const auto work = [&] {
    require_expected_world(world, options);
    if (world.ranks().size() > 1) {
      throw InputError("runs that share a process have one rank: start it without mpirun");
    }
    std::vector<ExitStatus> statuses = solve_each(options);
    std::erase(statuses, ExitStatus::finished);
    if (std::ranges::count(statuses, ExitStatus::stopped) > 0) return ExitStatus::stopped;
    return statuses.empty() ? ExitStatus::finished : statuses.front();
  };
  return guard(world, work, [](const Error& error) { Console(true).failed(error.what()); });
}

}  // namespace larmor
