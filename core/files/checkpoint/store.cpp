#include "files/checkpoint/store.hpp"

#include "files/checkpoint/damage.hpp"
#include "files/checkpoint/tag.hpp"
#include "files/layout/file.hpp"
#include "files/layout/names.hpp"

namespace larmor {

namespace fs = std::filesystem;

CheckpointFiles::CheckpointFiles(const fs::path& directory, const std::string& suffix)
    : restart(directory / (checkpoint_file + suffix)),
      sidecar(directory / (sidecar_file + suffix)),
      tag(directory / (tag_file + suffix)) {}

CheckpointStore::CheckpointStore(const fs::path& directory, int preservation_mode)
    : current(directory, ""),
      previous(directory, ".old"),
      staged(directory, ".part"),
      directory_(directory),
      ready_tag_(directory / ready_tag_file),
      preservation_mode_(preservation_mode) {}

void CheckpointStore::recover() const {
  if (fs::exists(ready_tag_)) {
    if (is_overtaken()) {
      fs::remove(ready_tag_);
    } else {
      move_into_place();
    }
  }
  abandon();
}

// Whether CGYRO may have gone on from the files that were in place, and its results must stand.
bool CheckpointStore::is_overtaken() const {
  if (!fs::exists(current.tag) || !fs::exists(current.restart)) return false;
  try {
    const Tag tag = parse_tag(read_start_of_file(current.tag, Tag::max_bytes));
    if (tag.checksum) return false;
    return fs::exists(staged.restart) ||
           tag.time > parse_tag(read_start_of_file(ready_tag_, Tag::max_bytes)).time;
  } catch (const Damage&) {
    return false;
  }
}

void CheckpointStore::begin(const std::string& mark) const {
  // After a fall-back the previous checkpoint is the only one.
  if (preservation_mode_ < 4 && fs::exists(current.restart)) {
    for (const fs::path& path : {previous.tag, previous.restart, previous.sidecar}) {
      fs::remove(path);
    }
  }
  // The tag stays, so that a kill now is not taken for a fresh start, which would empty the output.
  if (preservation_mode_ < 2) drop_current();
  replace_file(staged.restart, mark);
  replace_file(staged.sidecar, mark);
}

void CheckpointStore::commit(const std::string& tag) const {
  replace_file(staged.tag, tag);
  flush_to_disk(staged.tag);
  flush_to_disk(directory_);
  fs::rename(staged.tag, ready_tag_);
  flush_to_disk(directory_);
  move_into_place();
}

// May be cut off anywhere and run again.
void CheckpointStore::move_into_place() const {
  if (fs::exists(staged.restart)) {
    if (preservation_mode_ > 2 && fs::exists(current.restart)) {
      // Copied, because CGYRO takes a restart file with no tag for a warm start.
      if (fs::exists(current.tag)) {
        replace_file(previous.tag, read_start_of_file(current.tag, Tag::max_bytes));
        flush_to_disk(previous.tag);
      }
      if (fs::exists(current.sidecar)) fs::rename(current.sidecar, previous.sidecar);
      fs::rename(current.restart, previous.restart);
    }
    fs::rename(staged.restart, current.restart);
  }
  if (fs::exists(staged.sidecar)) fs::rename(staged.sidecar, current.sidecar);
  flush_to_disk(directory_);
  fs::rename(ready_tag_, current.tag);
  flush_to_disk(directory_);
}

void CheckpointStore::abandon() const noexcept {
  std::error_code error;
  if (fs::exists(ready_tag_, error) || error) return;
  for (const fs::path* path : {&staged.tag, &staged.restart, &staged.sidecar}) {
    fs::remove(*path, error);
  }
}

void CheckpointStore::drop_current() const {
  fs::remove(current.restart);
  fs::remove(current.sidecar);
}

void CheckpointStore::drop_stale() const {
  for (const fs::path& path : {previous.tag, previous.sidecar, current.sidecar}) fs::remove(path);
}

}  // namespace larmor
