#include "files/origin/saved_state.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>

#include "files/analysis/provenance.hpp"
#include "files/checkpoint/resumption.hpp"
#include "files/checkpoint/state_io.hpp"
#include "files/input/input_text.hpp"
#include "files/layout/file.hpp"
#include "files/layout/names.hpp"
#include "files/layout/setup_record.hpp"
#include "problem/input/assignments.hpp"
#include "problem/input/conditions.hpp"
#include "problem/input/deck.hpp"
#include "problem/input/text.hpp"
#include "problem/plasma/radial_profiles.hpp"
#include "runtime/parallel/failure.hpp"

namespace larmor {
namespace {

namespace fs = std::filesystem;

// Of the numbers in CGYRO's set-up files.
constexpr double stated_accuracy = 1e-4;

KeyValues all_values(Physics physics) {
  physics.parameters.merge(physics.local_values);
  return physics.parameters;
}

KeyValues values_in_deck(const fs::path& directory) {
  const Parameters deck = parse_deck(read_deck_text(directory)).parameters;
  if (conditions::is_local(deck)) return resolved_values(deck);
  const RadialProfiles profiles = parse_radial_profiles(read_profiles_text(directory));
  return all_values(physics_of(deck, make_plasma(deck, profiles)));
}

// The deck may have been edited since, so it only adds the keys and digits that the output lacks.
KeyValues values_at(const fs::path& directory, const Provenance& run, const Candidate& candidate) {
  if (!candidate.tag || run.record.stretches.empty()) return values_in_deck(directory);
  const Physics* physics = &run.record.stretches.front().physics;
  for (const Stretch& stretch : run.record.stretches) {
    if (stretch.start_time < time_of(candidate)) physics = &stretch.physics;
  }
  KeyValues values = all_values(*physics);
  if (physics->has_all_parameters && physics->has_all_local_values) return values;

  if (run.log.nonlinear) values.emplace("NONLINEAR_FLAG", *run.log.nonlinear);
  if (!fs::exists(directory / deck_file_name)) return values;
  for (const auto& [key, in_deck] : values_in_deck(directory)) {
    double& value = values.emplace(key, in_deck).first->second;
    if (std::abs(value - in_deck) <= stated_accuracy * std::abs(value)) value = in_deck;
  }
  return values;
}

Parameters local_parameters(const KeyValues& values) {
  Parameters parameters = default_parameters();
  for (const auto& [name, value] : values) {
    const Key* key = find_key(name);
    if (key != nullptr && key->allows(value)) key->set(parameters, value);
  }
  parameters.profile_model = ProfileModel::local;
  return with_implied_values(parameters);
}

// No file of CGYRO's states E_MAX or ALPHA_POLY, but they show in the energies.
void require_stated_energies(const fs::path& directory, const VelocityGrid& grid) {
  const auto agree = [](double a, double b) { return std::abs(a - b) <= stated_accuracy * b; };
  if (!fs::exists(directory / grids_file) ||
      std::ranges::equal(read_grids(directory).energy, grid.energy, agree)) {
    return;
  }
  throw InputError(fmt::format(
      "its {} does not give the energies in its {}: put back the E_MAX and ALPHA_POLY of that run",
      deck_file_name, grids_file));
}

SavedState::Contents contents_of(const fs::path& directory, const Provenance& run,
                                 const Candidate& candidate) {
  const Parameters parameters = local_parameters(values_at(directory, run, candidate));
  if (!parameters.nonlinear || parameters.initial.zonal_test != ZonalTest::none) {
    throw InputError("it is a linear run, whose amplitude means nothing");
  }
  const Model model(parameters, make_plasma(parameters));
  if (shape_of(model) != candidate.header.grid) {
    throw InputError(fmt::format("its {} is not of its deck: {}", checkpoint_file,
                                 describe_difference(candidate.header.grid, shape_of(model))));
  }
  if (!candidate.has_known_layout) {
    throw InputError(fmt::format("its {} does not say how it is ordered", checkpoint_file));
  }
  if (run.log.solver == "cgyro") require_stated_energies(directory, model.velocity);
  return {parameters, candidate.header, candidate.tag ? candidate.tag->checksum : std::nullopt};
}

SavedStates list_saved_states(const fs::path& directory) {
  refresh_run_directory(directory);
  const CheckpointStore store(directory, 0);
  const Survey survey = find_checkpoints(store, std::nullopt);
  const Provenance run = read_provenance(directory);
  SavedStates found{run.log.solver, {}, survey.damage};
  for (const Candidate& candidate : survey.candidates) {
    try {
      found.states.push_back({(candidate.is_previous ? store.previous : store.current).restart,
                              contents_of(directory, run, candidate), time_of(candidate)});
    } catch (const InputError&) {
      // A fault in the spare checkpoint must not hold up the run.
      if (found.states.empty()) throw;
    }
  }
  return found;
}

// It changes with each checkpoint. There is none while one is being moved into place.
std::optional<fs::file_time_type> checkpoint_stamp(const fs::path& directory) {
  std::error_code absent;
  if (fs::exists(directory / ready_tag_file, absent)) return std::nullopt;
  return fs::last_write_time(directory / tag_file, absent);
}

}  // namespace

void refuse_origin(const fs::path& directory, std::string_view reason) {
  throw InputError(fmt::format("cannot start from {}: {}", directory.string(), reason));
}

void refuse_damaged_origin(const fs::path& directory, const std::vector<std::string>& damage) {
  refuse_origin(directory, "no checkpoint there is sound:\n  " + join(damage, "\n  "));
}

void repeat_while_replaced(const Communicator& ranks, const fs::path& directory,
                           const std::function<bool()>& attempt) {
  constexpr int most_attempts = 20;
  for (int i = 0; i < most_attempts; ++i) {
    const auto before = checkpoint_stamp(directory);
    if (attempt()) return;
    if (!ranks.any(!before || before != checkpoint_stamp(directory))) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

SavedStates find_saved_states(const fs::path& directory) {
  SavedStates found;
  try {
    if (!fs::is_directory(directory)) throw InputError("there is no such directory");
    repeat_while_replaced({}, directory, [&] {
      found = list_saved_states(directory);
      return !found.states.empty() && found.damage.empty() && found.states[0].time > 0;
    });
  } catch (const Error& error) {
    refuse_origin(directory, error.what());
  } catch (const fs::filesystem_error& error) {
    refuse_origin(directory, error.code().message());
  }
  if (!found.states.empty()) return found;
  if (!found.damage.empty()) refuse_damaged_origin(directory, found.damage);
  refuse_origin(directory, fmt::format("it has no checkpoint ({}). A run writes one every "
                                       "RESTART_STEP rows, unless that key is 0",
                                       checkpoint_file));
}

}  // namespace larmor
