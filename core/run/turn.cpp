#include "run/turn.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <fstream>

#include "files/layout/file.hpp"
#include "runtime/support/error.hpp"

namespace larmor {

bool Turn::has(const char* suffix) const { return access(path(suffix).c_str(), F_OK) == 0; }

bool Turn::advance(const char* from, const char* to) const {
  refresh(directory_);
  std::error_code error;
  std::filesystem::rename(path(from), path(to), error);
  if (error && error != std::errc::no_such_file_or_directory && has(from)) {
    throw ResourceError(fmt::format("user {} cannot write in {}: {}", getuid(), directory_.string(),
                                    error.message()));
  }
  return !error;
}

bool Turn::begin() const {
  accept();  // the offer may have come late
  return advance("waiting", "running");
}

std::string Turn::argument() const {
  std::string line;
  std::getline(std::ifstream(path("running")), line);
  return line;
}

void Turn::conclude(const std::string& words) const {
  if (!is_running()) return;
  std::ofstream(path("running")) << words << '\n';
  std::error_code ignored;
  std::filesystem::rename(path("running"), path("ended"), ignored);
}

bool Turn::is_running() const {
  refresh(directory_);
  return has("running");
}

Turn::Request Turn::request() const {
  // Nobody can ask anything more of a run whose directory was removed.
  if (!is_running() || has("kill")) return Request::kill;
  return has("stop") ? Request::stop : Request::none;
}

}  // namespace larmor
