#pragma once

#include <filesystem>
#include <string>

namespace larmor {

// A run's place in a pack: a hidden file in its directory, whose name says how far it has come.
// services/internal/executor/turn is the other side, and describes it.
class Turn {
 public:
  Turn(std::filesystem::path directory, const std::string& pack)
      : directory_(std::move(directory)), stem_(".turn-" + pack + ".") {}

  const std::filesystem::path& directory() const { return directory_; }

  // These throw ResourceError if the turn is there and cannot be changed.
  void accept() const { advance("offered", "waiting"); }
  // False if it has been taken back.
  bool begin() const;

  // The flag that says where the run is to end.
  std::string argument() const;

  // The directory may be gone or full, and the turn then ends with the process.
  void conclude(const std::string& words) const;

  bool is_running() const;
  enum class Request { none, stop, kill };
  Request request() const;

 private:
  std::filesystem::path path(const char* suffix) const { return directory_ / (stem_ + suffix); }
  bool has(const char* suffix) const;
  bool advance(const char* from, const char* to) const;

  std::filesystem::path directory_;
  std::string stem_;
};

}  // namespace larmor
