#include "files/record/earlier_results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>
#include <vector>

#include "files/layout/file.hpp"
#include "files/layout/names.hpp"

namespace larmor {
namespace {

namespace fs = std::filesystem;

constexpr const char* drafting = ".larmor.copying";
constexpr const char* moving = ".larmor.moving";

std::vector<fs::path> files_like(const fs::path& directory, const char* pattern) {
  const std::regex name(pattern);
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory)) {
    if (entry.is_regular_file() && std::regex_match(entry.path().filename().string(), name)) {
      files.push_back(entry.path());
    }
  }
  return files;
}

std::vector<fs::path> output_files(const fs::path& directory) {
  std::vector<fs::path> files = files_like(directory, output_pattern);
  std::erase(files, directory / checkpoint_file);
  std::erase(files, directory / tag_file);
  return files;
}

// The tag is last, so that what is left at any moment is never taken for a warm start.
std::vector<fs::path> all_results(const fs::path& directory) {
  std::vector<fs::path> files = output_files(directory);
  std::ranges::copy(files_like(directory, spare_checkpoint_pattern), std::back_inserter(files));
  if (!fs::exists(directory / tag_file)) return files;
  for (const char* name : {checkpoint_file, tag_file}) {
    if (fs::is_regular_file(directory / name)) files.push_back(directory / name);
  }
  return files;
}

}  // namespace

std::string EarlierResults::next_folder() const {
  const std::regex numbered(std::string(earlier_prefix) + R"((\d{1,9}))");
  int highest = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory_)) {
    const std::string name = entry.path().filename().string();
    if (std::smatch match; std::regex_match(name, match, numbered)) {
      highest = std::max(highest, std::stoi(match[1]));
    }
  }
  return fmt::format("{}{:03}", earlier_prefix, highest + 1);
}

void EarlierResults::move(const Supplement& supplement) const {
  fs::create_directory(directory_ / drafting);
  supplement(directory_ / drafting);
  fs::rename(directory_ / drafting, directory_ / moving);
  move_files();
}

// May be cut off anywhere and run again.
void EarlierResults::move_files() const {
  for (const fs::path& file : all_results(directory_)) {
    fs::rename(file, directory_ / moving / file.filename());
  }
  publish(directory_ / moving);
}

void EarlierResults::remove() const {
  for (const fs::path& file : all_results(directory_)) fs::remove(file);
}

void EarlierResults::copy(const Supplement& supplement) const {
  const fs::path staging = directory_ / drafting;
  try {
    fs::create_directory(staging);
    supplement(staging);
    for (const fs::path& file : output_files(directory_)) {
      fs::copy_file(file, staging / file.filename());
      flush_to_disk(staging / file.filename());
    }
  } catch (...) {
    // Most likely the disk is full.
    fs::remove_all(staging);
    throw;
  }
  publish(staging);
}

void EarlierResults::publish(const fs::path& staging) const {
  flush_to_disk(staging);
  fs::rename(staging, directory_ / next_folder());
  flush_to_disk(directory_);
}

void EarlierResults::recover() const {
  fs::remove_all(directory_ / drafting);
  if (fs::exists(directory_ / moving)) move_files();
}

}  // namespace larmor
