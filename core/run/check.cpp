#include <iostream>

#include "input/deck.hpp"
#include "output/console.hpp"
#include "output/plan_report.hpp"
#include "parallel/failure.hpp"
#include "run/commands.hpp"
#include "run/expectation.hpp"
#include "run/site.hpp"

namespace larmor {
namespace {

constexpr double gibibyte = 1 << 30;

// What an "80 GB" card has.
constexpr double default_gpu_gibibytes = 79;

Machine gpus_of(double memory) {
  return {.gpu = true,
          .memory = memory,
          .batch_bytes = static_cast<double>(gpu_batch_bytes(static_cast<std::size_t>(memory))),
          .cuda_aware = true};
}

// GPUs are planned for without opening one, so that a login node can do it.
Machine machine_for(const World& world, const Options& options, const Machine& gpus) {
  const bool wants_gpus =
      options.backend == "cuda" || (options.backend == "auto" && options.gpu_gibibytes);
  Machine machine = wants_gpus ? gpus : Site(world, options).machine;
  machine.nodes = world.ranks().nodes();
  if (!options.ranks && !options.grid.shape) return machine;

  const int ranks = options.ranks ? *options.ranks : options.grid.shape->size();
  const int per_node = std::min(ranks, options.ranks_per_node.value_or(ranks));
  machine.nodes.resize(ranks);
  for (int rank = 0; rank < ranks; ++rank) machine.nodes[rank] = rank / per_node;
  if (!machine.gpu) {
    // Each node is taken to be like this one.
    const int threads = std::max(1, machine.threads * world.ranks_on_node() / per_node);
    machine.memory *= static_cast<double>(world.ranks_on_node()) / per_node;
    machine.batch_bytes = static_cast<double>(cpu_batch_bytes(machine.threads = threads));
  }
  return machine;
}

}  // namespace

ExitStatus check(const World& world, const Options& options) {
  Console console(world.ranks().is_root());
  Verdict verdict;
  const auto answer = [&] {
    const Deck deck = read_deck(options.directory, options.overrides);
    verdict = {{}, deck.warnings, deck.notes};
    const Model model(deck.parameters, make_plasma(deck.parameters, options.directory));
    const Machine gpus = gpus_of(options.gpu_gibibytes.value_or(default_gpu_gibibytes) * gibibyte);
    Machine machine = machine_for(world, options, gpus);
    if (options.cpu_gibibytes && !machine.gpu) machine.memory = *options.cpu_gibibytes * gibibyte;
    on_root(world.ranks(), [&] {
      const CheckResult result{model, machine, make_plan(model, machine, options.grid), gpus.memory,
                               fewest_ranks(model, gpus)};
      for (const Finding& finding : deck.warnings) console.notice(true, finding.text());
      for (const Finding& finding : deck.notes) console.notice(false, finding.text());
      std::cout << (options.json ? describe_check_as_json(verdict, &result)
                                 : describe_check(result))
                << std::flush;
    });
  };
  const auto work = [&] {
    try {
      answer();
    } catch (const RefusedInput& refusal) {
      verdict.errors = refusal.findings();
      throw;
    }
    return ExitStatus::finished;
  };
  return guard(world, work, [&](const Error& error) {
    console.failed(error.what());
    if (verdict.errors.empty()) verdict.errors.push_back({{}, error.what()});
    if (options.json) std::cout << describe_check_as_json(verdict, nullptr) << std::flush;
  });
}

ExitStatus measure_network(const World& world, const Options& options) {
  const Communicator& ranks = world.ranks();
  const auto work = [&] {
    require_expected_world(world, options);
    const Site site(world, options);
    if (site.network == "tcp") Console(ranks.is_root()).notice(true, tcp_warning);
    const std::vector<NetworkSample> samples = benchmark_network(
        ranks, *site.chosen.device, site.machine.cuda_aware, options.benchmark_megabytes * 1e6);
    if (ranks.is_root())
      std::cout << describe_network(samples, site.layout({ranks.size(), 1}), options.json);
    return ExitStatus::finished;
  };
  return guard(world, work, [](const Error& error) { Console(true).failed(error.what()); });
}

ExitStatus measure_device(const World& world, const Options& options) {
  const auto work = [&] {
    require_expected_world(world, options);
    const Site site(world, options);
    Device& device = *site.chosen.device;
    const Ceilings ceilings = benchmark_device(world.ranks(), device);
    if (world.ranks().is_root())
      std::cout << describe_ceilings(ceilings, device, site.machine, options.json);
    return ExitStatus::finished;
  };
  return guard(world, work, [](const Error& error) { Console(true).failed(error.what()); });
}

}  // namespace larmor
