#include "files/checkpoint/checkpointer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "files/checkpoint/clients.hpp"
#include "files/checkpoint/damage.hpp"
#include "runtime/parallel/failure.hpp"

namespace larmor {
namespace {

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

}  // namespace

Checkpointer::Checkpointer(const CheckpointStore& store, Stepper& stepper, Diagnostics& diagnostics)
    : store_(store),
      stepper_(stepper),
      diagnostics_(diagnostics),
      model_(stepper.state.space.model),
      ranks_(stepper.state.space.team.all),
      io_(stepper.state, diagnostics.flux_meter) {}

Sidecar Checkpointer::describe(const Position& position) const {
  Sidecar sidecar = sidecar_for(model_);
  sidecar.moment_slices = static_cast<int>(diagnostics_.flux_meter.past_moments[0].size() /
                                           stepper_.state.space.per_point(1));
  sidecar.substep = stepper_.carried_substep();
  sidecar.position = position;
  if (stepper_.state.shift) sidecar.drift = stepper_.state.shift->drift;
  sidecar.drift.resize(sidecar.grid.n_toroidal);
  return sidecar;
}

Resumption Checkpointer::restore(Survey survey,
                                 const std::function<Resumption(const Candidate*)>& plan,
                                 const Notify& notify) {
  if (survey.is_fresh_start()) return plan(nullptr);
  for (const Candidate& candidate : survey.candidates) {
    const Resumption resumption = plan(&candidate);
    try {
      load(candidate, resumption, notify);
    } catch (const Damage& damage) {
      survey.damage.emplace_back(damage.what());
      continue;
    }
    for (const std::string& damage : survey.damage) {
      notify(true, damage + (candidate.is_previous ? "; using the previous checkpoint" : ""));
    }
    restored_ = candidate;
    stepper_.state.steps_taken = resumption.position.step;
    if (candidate.tag && !candidate.needs_rewriting) saved_step_ = resumption.position.step;
    return resumption;
  }
  survey.refuse();
}

void Checkpointer::drop_unused() const {
  if (restored_ && restored_->is_previous) {
    on_root(ranks_, [&] { store_.drop_current(); });
  } else if (!restored_ || !restored_->tag || !restored_->tag->checksum) {
    on_root(ranks_, [&] { store_.drop_stale(); });
  }
}

void Checkpointer::load(const Candidate& candidate, const Resumption& resumption,
                        const Notify& notify) {
  const CheckpointFiles& files = candidate.is_previous ? store_.previous : store_.current;
  const std::optional<Tag>& tag = candidate.tag;
  read_checked(ranks_, files.restart, tag ? tag->checksum : std::nullopt,
               [&](const SharedFile& file) { return io_.read_state(file, candidate.header); });
  if (!candidate.has_known_layout) {
    notify(true, "the restart file does not say how it is ordered: assuming TOROIDALS_PER_PROC=1");
  }
  stepper_.state.start();
  diagnostics_.start();

  if (!tag) {
    notify(false, "warm start: bin.cgyro.restart has no out.cgyro.tag, and is the state at t = 0");
    return;
  }
  if (!candidate.sidecar) {
    notify(tag->checksum.has_value(),
           fmt::format("continuing from t = {:g} {}", tag->time,
                       tag->checksum ? "without bin.larmor.restart, as CGYRO would"
                                     : "where CGYRO left off"));
    set_substep(tag->substep);
    return;
  }

  const Sidecar& saved = *candidate.sidecar;
  if (resumption.keeps_history) {
    load_history(files.sidecar, saved);
    stepper_.resume_automatic_steps(saved.substep);
    const Sidecar now = describe(resumption.position);
    if (saved.moment_slices != now.moment_slices || saved.print_step != now.print_step) {
      diagnostics_.start();
    }
  }
  set_substep(saved.substep);
  if (stepper_.state.shift) stepper_.state.shift->drift = saved.drift;
  notify(false, fmt::format("continuing from t = {:g}", resumption.position.time()));
}

void Checkpointer::set_substep(double saved) {
  const bool adapts = model_.stepping.integrator != Integrator::rk4;
  if (adapts && saved > 0) stepper_.integrator.substep = std::min(saved, model_.time_step());
}

void Checkpointer::load_history(const std::filesystem::path& path, const Sidecar& sidecar) {
  read_checked(ranks_, path, sidecar.history_checksum,
               [&](const SharedFile& file) { return io_.read_history(file, sidecar); });
  stepper_.state.resume();
}

}  // namespace larmor
