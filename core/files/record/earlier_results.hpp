#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace larmor {

// The results in a run directory that a command would otherwise lose. One process handles them,
// with the directory's lock. A kill at any point loses none.
class EarlierResults {
 public:
  // Adds what is not yet a file in the run directory to the folder that it is given.
  using Supplement = std::function<void(const std::filesystem::path&)>;

  explicit EarlierResults(std::filesystem::path directory) : directory_(std::move(directory)) {}

  // The sub-folder that receives them: earlier-001, or the one after the highest that exists.
  std::string next_folder() const;

  // For a new start. A restart file with no tag is the state to start from, and always stays.
  void move(const Supplement& supplement) const;
  void remove() const;

  // For a run that goes back to its checkpoint, and still needs the first rows.
  void copy(const Supplement& supplement) const;

  // Completes or undoes what a killed process left half done.
  void recover() const;

 private:
  void move_files() const;
  void publish(const std::filesystem::path& staging) const;

  std::filesystem::path directory_;
};

}  // namespace larmor
