#pragma once

#include <filesystem>
#include <string>

namespace larmor {

// The three files of one checkpoint.
struct CheckpointFiles {
  CheckpointFiles(const std::filesystem::path& directory, const std::string& suffix);

  std::filesystem::path restart;
  std::filesystem::path sidecar;
  std::filesystem::path tag;
};

// Moves checkpoints into place and out of it. One process does this.
//
// Three files cannot be replaced at once. So a checkpoint counts from the moment its tag is renamed
// to out.cgyro.tag.ready, and whoever finds that file completes the remaining renames.
class CheckpointStore {
 public:
  CheckpointStore(const std::filesystem::path& directory, int preservation_mode);

  const CheckpointFiles current;
  const CheckpointFiles previous;
  const CheckpointFiles staged;

  // Completes or undoes what a killed process left half done.
  void recover() const;

  // Frees the room that RESTART_PRESERVATION_MODE gives up, and creates the staged files, which
  // hold only `mark`.
  void begin(const std::string& mark) const;

  // Call once the staged restart file and sidecar are on the disk, and have been read back.
  void commit(const std::string& tag) const;

  // Removes the staged files, unless they have been committed.
  void abandon() const noexcept;

  // After falling back, so that the damaged checkpoint never displaces the sound one.
  void drop_current() const;

  // After a start from anything but Larmor's own checkpoint: its other files are another run's.
  void drop_stale() const;

 private:
  void move_into_place() const;
  bool is_overtaken() const;

  std::filesystem::path directory_;
  std::filesystem::path ready_tag_;
  int preservation_mode_;
};

}  // namespace larmor
