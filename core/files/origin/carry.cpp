#include "files/origin/carry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "equation/transfer/transfer.hpp"
#include "files/checkpoint/clients.hpp"
#include "files/checkpoint/damage.hpp"
#include "files/checkpoint/state_io.hpp"
#include "files/layout/file.hpp"
#include "files/origin/saved_state.hpp"
#include "runtime/parallel/failure.hpp"

namespace larmor {
namespace {

// A solver replaces its checkpoint by renaming, so one that is open stays as it was checked.
struct OpenState {
  SharedFile file;
  SavedState::Contents contents;
  double time;
};

std::span<char> bytes_of(std::span<Complex> values) {
  return {reinterpret_cast<char*>(values.data()), values.size_bytes()};
}

// This rank's share of the checksum. Throws Damage.
Checksum check_records(const Communicator& ranks, const SharedFile& file, const GridShape& grid) {
  const Interval own =
      Interval{0, grid.n_velocities() * grid.n_toroidal}.share(ranks.size(), ranks.rank());
  std::vector<Complex> record(static_cast<std::size_t>(grid.n_radial) * grid.n_theta);
  const std::span<char> bytes = bytes_of(record);
  Checksum sum = 0;
  for (int i = own.first; i < own.end(); ++i) {
    const Offset place = RestartHeader::size + i * grid.record_bytes();
    file.read(place, bytes);
    if (!std::ranges::all_of(record, [](Complex h) { return std::isfinite(h.re + h.im); })) {
      throw Damage("it holds NaN or infinity");
    }
    sum += hash_bytes({bytes.data(), bytes.size()}, place);
  }
  return sum;
}

// Every rank opens the root's state. If it is not sound, they all add the reason to `damage`.
std::optional<OpenState> open_checked(const Communicator& ranks, SavedState saved,
                                      std::vector<std::string>& damage) {
  std::string name = saved.file.string();
  ranks.broadcast(name);
  ranks.broadcast_value(saved.contents);
  const std::filesystem::path path = name;
  const RestartHeader& header = saved.contents.header;

  std::optional<SharedFile> file;
  std::string fault;
  Checksum samples = 0;
  Checksum sum = 0;
  on_each(ranks, [&] {
    refresh(path.parent_path());
    try {
      std::optional<SharedFile> found = SharedFile::if_present(path, SharedFile::Access::read);
      if (!found) throw Damage(fmt::format("rank {} does not find it", ranks.rank()));
      samples = hash_samples(*found, header.file_size());
      sum = check_records(ranks, *found, header.grid);
      file.emplace(std::move(*found));
    } catch (const Damage& reason) {
      fault = reason.what();
    }
  });
  Checksum roots_samples = samples;
  ranks.broadcast_value(roots_samples);
  if (fault.empty() && samples != roots_samples) fault = "the ranks find different files";
  ranks.share_first(fault);
  sum = ranks.wrapping_sum(sum);
  if (fault.empty() && saved.contents.checksum.value_or(sum) != sum)
    fault = "it fails its checksum";
  if (file && fault.empty()) return OpenState{std::move(*file), saved.contents, saved.time};
  damage.push_back(fmt::format("{}: {}", path.filename().string(), fault));
  return std::nullopt;
}

double transfer_from(const OpenState& saved, PlasmaState& state) {
  const Model before(saved.contents.parameters, make_plasma(saved.contents.parameters));
  const RestartHeader& header = saved.contents.header;
  const std::vector<int> places = velocity_places(before.velocity, header);
  const auto read = [&](int velocity, int n, std::span<Complex> values) {
    saved.file.read(header.record_offset(places[velocity], n), bytes_of(values));
  };
  return transfer_state(before, read, state.space, state.h());
}

}  // namespace

OriginRecord carry_state(OriginRecord origin, PlasmaState& state, const Notify& notify) {
  const Communicator& ranks = state.space.team.all;
  ranks.broadcast(origin.directory);
  SavedStates found;
  std::optional<OpenState> open;
  repeat_while_replaced(ranks, origin.directory, [&] {
    open.reset();
    on_root(ranks, [&] { found = find_saved_states(origin.directory); });
    std::size_t count = found.states.size();
    ranks.broadcast_value(count);
    found.states.resize(count);
    for (const SavedState& saved : found.states) {
      if (auto sound = open_checked(ranks, saved, found.damage)) {
        open.emplace(std::move(*sound));
        return &saved == found.states.data();
      }
    }
    return false;
  });
  if (!open) {
    on_root(ranks, [&] { refuse_damaged_origin(origin.directory, found.damage); });
    return origin;
  }
  for (const std::string& damage : found.damage) {
    notify(true, fmt::format("in {}, {}; using an earlier checkpoint", origin.directory, damage));
  }

  const double share = transfer_from(*open, state);
  on_root(ranks, [&] {
    if (share > 0) return;
    refuse_origin(origin.directory,
                  "none of its turbulence lies within this grid: compare KY and N_TOROIDAL");
  });
  if (share < 0.5) {
    notify(true,
           fmt::format("this grid holds only {:.2g}% of the intensity of that run's waves, so "
                       "the turbulence must grow again",
                       100 * share));
  }
  origin.time = open->time;
  return origin;
}

}  // namespace larmor
