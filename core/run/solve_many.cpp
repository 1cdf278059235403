#include <fmt/core.h>
#include <omp.h>

#include <algorithm>
#include <cstdio>

#include "files/output/console.hpp"
#include "run/case_pool.hpp"
#include "run/commands.hpp"
#include "run/expectation.hpp"
#include "runtime/parallel/failure.hpp"

namespace larmor {

ExitStatus solve_many(const World& world, const Options& options) {
  const auto work = [&] {
    require_expected_world(world, options);
    if (world.ranks().size() > 1) {
      throw InputError("runs that share a process have one rank: start it without mpirun");
    }
    const int count = static_cast<int>(options.directories.size());
    std::vector<int> statuses(count);
    {
      CasePool pool(std::min(count, options.at_once.value_or(omp_get_max_threads())));
      Options own = options;
      own.directories.clear();
      for (int i = 0; i < count; ++i) {
        own.directory = options.directories[i];
        pool.add({own, stop_requested, [&, i](int status) {
                    statuses[i] = status;
                    const std::string name = options.directories[i].string();
                    std::fputs(fmt::format("{}: exit status {}\n", name, status).c_str(), stdout);
                    std::fflush(stdout);
                  }});
      }
    }
    if (std::ranges::count(statuses, static_cast<int>(ExitStatus::stopped)) > 0) {
      return ExitStatus::stopped;
    }
    const auto failed = std::ranges::find_if(statuses, [](int status) { return status != 0; });
    return failed == statuses.end() ? ExitStatus::finished : static_cast<ExitStatus>(*failed);
  };
  return guard(world, work, [](const Error& error) { Console(true).failed(error.what()); });
}

}  // namespace larmor
