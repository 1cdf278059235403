#include "files/checkpoint/clients.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <thread>

#include "files/checkpoint/damage.hpp"
#include "files/layout/file.hpp"
#include "runtime/parallel/failure.hpp"

namespace larmor {
namespace {

// NFS keeps a name for up to 60 s, unless it is mounted with a longer acdirmax.
constexpr std::chrono::seconds name_patience{75};

bool matches(const SharedFile& file, const Fingerprint& fingerprint) {
  try {
    return hash_samples(file, fingerprint.length) == fingerprint.samples;
  } catch (const Damage&) {
    return false;
  }
}

// These keep their clients' caches in step, and gain much from being written by all nodes at once.
bool is_coherent(const std::filesystem::path& directory) {
  constexpr std::uint32_t lustre = 0x0BD00BD0;
  constexpr std::uint32_t gpfs = 0x47504653;
  constexpr std::uint32_t ceph = 0x00C36400;
  struct statfs system {};
  if (statfs(directory.c_str(), &system) != 0) return false;
  const auto type = static_cast<std::uint32_t>(system.f_type);
  return type == lustre || type == gpfs || type == ceph;
}

// Two mounts on one node, as containers may have, share a cache only if they are one device.
std::string name_of_client(const Communicator& ranks, const std::filesystem::path& directory) {
  if (is_coherent(directory)) return "coherent";
  struct stat status {};
  if (stat(directory.c_str(), &status) != 0) return fmt::format("rank {}", ranks.rank());
  return fmt::format("node {}, device {}", ranks.node_of(ranks.rank()), status.st_dev);
}

}  // namespace

Checksum hash_samples(const SharedFile& file, Offset length) {
  constexpr Offset gaps = 32;
  std::string sample(std::min<Offset>(length, 4096), '\0');
  Checksum sum = 0;
  for (Offset i = 0; i <= gaps; ++i) {
    file.read((length - std::ssize(sample)) * i / gaps, sample);
    sum += hash_bytes(sample, i);
  }
  return sum;
}

Fingerprint fingerprint_on_root(const Communicator& ranks, const std::filesystem::path& path) {
  Fingerprint fingerprint;
  on_root(ranks, [&] {
    const SharedFile file(path, SharedFile::Access::read);
    fingerprint = {file.size(), hash_samples(file, file.size())};
  });
  ranks.broadcast_value(fingerprint);
  return fingerprint;
}

SharedFile open_matching(const std::filesystem::path& path, SharedFile::Access access,
                         const Fingerprint& fingerprint) {
  const auto deadline = std::chrono::steady_clock::now() + name_patience;
  while (true) {
    refresh(path.parent_path());
    if (std::optional<SharedFile> file = SharedFile::if_present(path, access)) {
      if (matches(*file, fingerprint)) return std::move(*file);
      file->forget_cached_pages();
    }
    if (std::chrono::steady_clock::now() >= deadline) {
      throw ResourceError(fmt::format(
          "{} is missing here, or is not the file that rank 0 has, after {} s: every rank must see "
          "the same run directory",
          path.string(), name_patience.count()));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
}

SharedFile open_together(const Communicator& ranks, const std::filesystem::path& path) {
  const Fingerprint fingerprint = fingerprint_on_root(ranks, path);
  std::optional<SharedFile> file;
  on_each(ranks, [&] { file.emplace(open_matching(path, SharedFile::Access::read, fingerprint)); });
  return std::move(file.value());
}

Clients::Clients(const Communicator& ranks, const std::filesystem::path& directory)
    : ranks_(ranks) {
  const std::string own = name_of_client(ranks, directory);
  while (true) {
    std::string next = own_turn_ < 0 ? own : "";
    ranks.share_first(next);
    if (next.empty()) return;
    if (next == own) own_turn_ = count_;
    ++count_;
  }
}

void Clients::in_turn(const std::function<void()>& work) const {
  for (int turn = 0; turn < count_; ++turn) {
    on_each(ranks_, [&] {
      if (turn == own_turn_) work();
    });
  }
}

}  // namespace larmor
