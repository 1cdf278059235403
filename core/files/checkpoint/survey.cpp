#include "files/checkpoint/survey.hpp"

#include <fmt/core.h>

#include "files/checkpoint/damage.hpp"
#include "files/checkpoint/shared_file.hpp"
#include "files/layout/file.hpp"
#include "problem/input/text.hpp"

namespace larmor {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void damaged(const fs::path& path, std::string_view reason) {
  throw Damage(fmt::format("{}: {}", path.filename().string(), reason));
}

template <class Parser>
auto parse_file(const fs::path& path, std::size_t max_bytes, Parser parse) {
  if (!fs::exists(path)) damaged(path, "it is missing");
  try {
    return parse(read_start_of_file(path, max_bytes));
  } catch (const Damage& damage) {
    damaged(path, damage.what());
  }
}

void require_size(const fs::path& path, Offset expected) {
  const auto size = static_cast<Offset>(fs::file_size(path));
  if (size < expected) damaged(path, fmt::format("it has {} of its {} bytes", size, expected));
}

Sidecar read_sidecar(const fs::path& path) {
  Sidecar sidecar = parse_file(path, Sidecar::max_header_bytes, parse_sidecar);
  require_size(path, sidecar.file_size());
  return sidecar;
}

// The lowest radial mode is exactly zero in the zonal records, and in no others.
bool infer_blocks_from(const fs::path& path, RestartHeader& header) {
  const SharedFile file(path, SharedFile::Access::read);
  std::vector<double> row(2 * static_cast<std::size_t>(header.grid.n_theta));
  return infer_blocks(header, [&](Offset record) {
    file.read(RestartHeader::size + record * header.grid.record_bytes(),
              {reinterpret_cast<char*>(row.data()), row.size() * sizeof(double)});
    return row == std::vector<double>(row.size());
  });
}

void read_restart_header(const fs::path& path, const std::optional<GridShape>& grid,
                         Candidate& candidate) {
  RestartHeader& header = candidate.header;
  header = parse_file(path, RestartHeader::size, parse_restart_header);
  if (candidate.tag && candidate.tag->checksum &&
      header !=
          RestartHeader::standard(candidate.sidecar ? candidate.sidecar->grid : header.grid)) {
    damaged(path, "its header is not the one that was written");
  }
  require_size(path, header.file_size());
  if (grid && header.grid != *grid) {
    throw InputError(
        fmt::format("{} is for another grid: {}. Restore the deck, or {} to start again",
                    path.filename().string(), describe_difference(header.grid, *grid),
                    candidate.tag ? "give --start-again" : "remove that file"));
  }
  if (header.version == 2 && header.grid.n_toroidal > 1) {
    candidate.has_known_layout = infer_blocks_from(path, header);
  }
}

// A sidecar belongs to the tag that names its checksum. Any other is stale.
Candidate inspect(const CheckpointFiles& files, const Tag& tag,
                  const std::optional<GridShape>& grid) {
  Candidate candidate;
  candidate.tag = tag;
  if (tag.checksum && fs::exists(files.sidecar)) {
    Sidecar sidecar = read_sidecar(files.sidecar);
    if (sidecar.state_checksum == *tag.checksum) candidate.sidecar = std::move(sidecar);
  }
  read_restart_header(files.restart, grid, candidate);
  return candidate;
}

// The sidecar says all that the tag does, and its checksum will show whether it is stale.
Candidate inspect_without_tag(const CheckpointFiles& files, const std::optional<GridShape>& grid) {
  const Sidecar sidecar = read_sidecar(files.sidecar);
  const Position& position = sidecar.position;
  Candidate candidate = inspect(
      files, {position.rows, position.time(), sidecar.substep, sidecar.state_checksum}, grid);
  candidate.needs_rewriting = true;
  return candidate;
}

Tag read_tag(const CheckpointFiles& files) {
  return parse_file(files.tag, Tag::max_bytes, parse_tag);
}

}  // namespace

void Survey::refuse() const {
  throw InputError(fmt::format(
      "no checkpoint can be used, and nothing was deleted:\n  {}\nRestore the files from a copy, "
      "or give --start-again, which moves the results to a sub-folder. If only bin.larmor.restart "
      "is damaged, remove it to go on as CGYRO would",
      join(damage, "\n  ")));
}

Survey find_checkpoints(const CheckpointStore& store, const std::optional<GridShape>& grid) {
  Survey survey;
  const auto consider = [&](const auto& find) {
    try {
      survey.candidates.push_back(find());
    } catch (const Damage& damage) {
      if (survey.candidates.empty()) survey.damage.emplace_back(damage.what());
    } catch (const InputError&) {
      // A fault in the spare checkpoint must not hold up the run.
      if (survey.candidates.empty()) throw;
    }
  };

  std::optional<Tag> tag;
  if (fs::exists(store.current.tag)) {
    consider([&] { return inspect(store.current, tag.emplace(read_tag(store.current)), grid); });
    if (!tag && fs::exists(store.current.sidecar)) {
      consider([&] { return inspect_without_tag(store.current, grid); });
    }
  } else if (fs::exists(store.current.restart)) {
    consider([&] {
      Candidate warm_start;
      read_restart_header(store.current.restart, grid, warm_start);
      return warm_start;
    });
  }

  // Unless the newest checkpoint is surely Larmor's, going back could discard CGYRO's results.
  if (tag && tag->checksum && fs::exists(store.previous.tag)) {
    consider([&] {
      Candidate candidate = inspect(store.previous, read_tag(store.previous), grid);
      candidate.is_previous = candidate.needs_rewriting = true;
      return candidate;
    });
  }
  return survey;
}

Survey survey_checkpoints(const CheckpointStore& store, const GridShape& grid) {
  Survey survey = find_checkpoints(store, grid);
  if (survey.candidates.empty() && !survey.damage.empty()) survey.refuse();
  return survey;
}

void broadcast(Survey& survey, const Communicator& ranks) {
  std::size_t counts[] = {survey.candidates.size(), survey.damage.size()};
  ranks.broadcast_value(counts);
  survey.candidates.resize(counts[0]);
  survey.damage.resize(counts[1]);
  for (std::string& damage : survey.damage) ranks.broadcast(damage);
  for (Candidate& candidate : survey.candidates) {
    ranks.broadcast_value(candidate.is_previous);
    ranks.broadcast_value(candidate.header);
    ranks.broadcast_value(candidate.has_known_layout);
    ranks.broadcast_value(candidate.tag);
    ranks.broadcast_value(candidate.needs_rewriting);
    std::string sidecar = candidate.sidecar ? encode(*candidate.sidecar) : "";
    ranks.broadcast(sidecar);
    if (!sidecar.empty()) candidate.sidecar = parse_sidecar(sidecar);
  }
}

}  // namespace larmor
