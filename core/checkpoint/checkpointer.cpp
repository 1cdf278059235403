#include "checkpoint/checkpointer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "checkpoint/clients.hpp"
#include "checkpoint/damage.hpp"
#include "input/parameter_table.hpp"
#include "parallel/failure.hpp"

namespace larmor {
namespace {

// Defaults are left out, so that a key added in a later version changes nothing.
Checksum hash_physics(const Parameters& parameters) {
  Checksum sum = 0;
  for (const Key& key : parameter_table()) {
    const double value = key.get(parameters);
    if (key.kind != KeyKind::physics || value == key.default_value) continue;
    sum += hash_bytes(key.name, std::bit_cast<std::uint64_t>(value));
  }
  return sum;
}

// Throws Damage on every rank if `read` finds any, or if the ranks' checksums do not add up.
template <class Reader>
void read_checked(const Communicator& ranks, const std::filesystem::path& path,
                  std::optional<Checksum> expected, Reader read) {
  Checksum found = 0;
  std::string damage;
  const SharedFile file = open_together(ranks, path);
  try {
    found = read(file);
  } catch (const Damage& error) {
    damage = error.what();
  }
  ranks.share_first(damage);
  found = ranks.wrapping_sum(found);
  if (damage.empty() && expected && found != *expected) damage = "it fails its checksum";
  if (!damage.empty()) throw Damage(fmt::format("{}: {}", path.filename().string(), damage));
}

Position with_no_past(double time, Offset rows, double time_step) {
  const Timeline timeline = Timeline::from(time, time_step);
  return {timeline, timeline.origin_step, timeline.origin_step, rows, time, Outcome::completed};
}

bool has_same_history(const Sidecar& saved, const Sidecar& now) {
  return saved.physics == now.physics && saved.n_field == now.n_field &&
         saved.lag_records == now.lag_records &&
         saved.position.timeline.time_step == now.position.timeline.time_step;
}

}  // namespace

Checkpointer::Checkpointer(const CheckpointStore& store, Stepper& stepper, Diagnostics& diagnostics)
    : store_(store),
      stepper_(stepper),
      diagnostics_(diagnostics),
      model_(stepper.space.model),
      ranks_(stepper.space.team.all),
      io_(stepper, diagnostics.flux_meter) {}

Sidecar Checkpointer::describe(const Position& position) const {
  Sidecar sidecar;
  sidecar.physics = hash_physics(model_.parameters);
  sidecar.grid = shape_of(model_);
  sidecar.n_field = model_.n_field();
  sidecar.lag_records = ZonalSource::is_active(model_) ? sidecar.grid.n_velocities() : 0;
  sidecar.moment_slices = static_cast<int>(diagnostics_.flux_meter.past_moments[0].size() /
                                           stepper_.space.per_point(1));
  sidecar.print_step = model_.parameters.output.print_step;
  const TimeStepping& time = model_.parameters.time;
  sidecar.tolerance = model_.parameters.nonlinear ? time.flux_tolerance : time.frequency_tolerance;
  sidecar.substep = stepper_.integrator.substep;
  sidecar.position = position;
  if (stepper_.shift) sidecar.drift = stepper_.shift->drift;
  sidecar.drift.resize(sidecar.grid.n_toroidal);
  return sidecar;
}

Position Checkpointer::restore(Survey survey, const Notify& notify) {
  if (survey.is_fresh_start()) {
    on_root(ranks_, [&] { store_.drop_stale(); });
    return with_no_past(0, 0, model_.time_step());
  }
  for (const Candidate& candidate : survey.candidates) {
    try {
      const Position position = load(candidate, notify);
      for (const std::string& damage : survey.damage) {
        notify(true, damage + (candidate.is_previous ? "; using the previous checkpoint" : ""));
      }
      if (candidate.is_previous) {
        on_root(ranks_, [&] { store_.drop_current(); });
      } else if (!candidate.tag || !candidate.tag->checksum) {
        on_root(ranks_, [&] { store_.drop_stale(); });
      }
      if (candidate.tag && !candidate.needs_rewriting) saved_step_ = position.step;
      stepper_.steps_taken = position.step;
      return position;
    } catch (const Damage& damage) {
      survey.damage.emplace_back(damage.what());
    }
  }
  survey.refuse();
}

Position Checkpointer::load(const Candidate& candidate, const Notify& notify) {
  const CheckpointFiles& files = candidate.is_previous ? store_.previous : store_.current;
  const std::optional<Tag>& tag = candidate.tag;
  const double time_step = model_.time_step();
  read_checked(ranks_, files.restart, tag ? tag->checksum : std::nullopt,
               [&](const SharedFile& file) { return io_.read_state(file, candidate.header); });
  if (!candidate.has_known_layout) {
    notify(true, "the restart file does not say how it is ordered: assuming TOROIDALS_PER_PROC=1");
  }
  stepper_.start();
  diagnostics_.start();

  if (!tag) {
    notify(false, "warm start: bin.cgyro.restart has no out.cgyro.tag, and is the state at t = 0");
    return with_no_past(0, 0, time_step);
  }
  if (!candidate.sidecar) {
    notify(tag->checksum.has_value(),
           fmt::format("continuing from t = {:g} {}", tag->time,
                       tag->checksum ? "without bin.larmor.restart, as CGYRO would"
                                     : "where CGYRO left off"));
    set_substep(tag->substep);
    return with_no_past(tag->time, tag->rows, time_step);
  }

  const Sidecar& saved = *candidate.sidecar;
  Position position = saved.position;
  const Sidecar now = describe(with_no_past(0, 0, time_step));
  const bool is_exact = has_same_history(saved, now);
  if (is_exact) {
    load_history(files.sidecar, saved);
    if (saved.moment_slices != now.moment_slices || saved.print_step != now.print_step) {
      diagnostics_.start();
    }
  } else if (position.timeline.time_step == time_step) {
    position.timeline = {position.step, position.time(), time_step};
  } else {
    position = with_no_past(position.time(), position.rows, time_step);
    position.end_time = saved.position.end_time;
    position.outcome = saved.position.outcome;
  }
  if (position.has_settled() && (!is_exact || saved.tolerance != now.tolerance)) {
    position.outcome = Outcome::completed;
  }
  set_substep(saved.substep);
  if (stepper_.shift) stepper_.shift->drift = saved.drift;
  notify(false, fmt::format("continuing from t = {:g}{}", position.time(),
                            is_exact ? "" : " with a changed deck"));
  return position;
}

void Checkpointer::set_substep(double saved) {
  const bool adapts = model_.parameters.time.integrator != Integrator::rk4;
  if (adapts && saved > 0) stepper_.integrator.substep = std::min(saved, model_.time_step());
}

void Checkpointer::load_history(const std::filesystem::path& path, const Sidecar& sidecar) {
  read_checked(ranks_, path, sidecar.history_checksum,
               [&](const SharedFile& file) { return io_.read_history(file, sidecar); });
  stepper_.resume();
}

}  // namespace larmor
