#include <fmt/core.h>

#include <chrono>
#include <future>
#include <optional>
#include <random>

#include "files/checkpoint/checkpointer.hpp"
#include "files/checkpoint/clients.hpp"
#include "runtime/parallel/failure.hpp"

namespace larmor {
namespace {

// What a staged file holds until its header replaces it. No other file has ever begun like this, so
// a rank that finds it there cannot be about to write into an earlier checkpoint.
std::string unique_mark() {
  std::random_device random;
  return fmt::format("unfinished {:08x}{:08x} {}\n", random(), random(),
                     std::chrono::system_clock::now().time_since_epoch().count());
}

// The restart file or the sidecar, from when the root has created it. Every rank calls these.
class StagedFile {
 public:
  StagedFile(const Communicator& ranks, const Clients& clients, std::filesystem::path path)
      : ranks_(ranks),
        clients_(clients),
        path_(std::move(path)),
        mark_(fingerprint_on_root(ranks, path_)) {}

  using Share = std::function<Checksum(const SharedFile&)>;

  // Returns the sum of the ranks' checksums.
  Checksum write_records(const Share& write) {
    Checksum share = 0;
    clients_.in_turn([&] {
      SharedFile file = open_to_write();
      share = write(file);
      if (clients_.are_several()) {
        file.flush();
      } else {
        unflushed_.emplace(std::move(file));
      }
    });
    return ranks_.wrapping_sum(share);
  }

  void write_header(const std::string& header) const {
    on_root(ranks_, [&] {
      const SharedFile file = open_to_write();
      file.write(0, header);
      if (!unflushed_) file.flush();
    });
  }

  // Returns once it is on the disk, and has been read back as it was written. Throws ResourceError.
  void finish(const std::string& header, Offset size, Checksum checksum, const Share& hash) const {
    // A single client reads from its cache, so it can do that while it waits for the disk.
    std::future<void> flushing = std::async(std::launch::async | std::launch::deferred, [&] {
      if (unflushed_) unflushed_->flush();
    });
    verify(header, size, checksum, hash);
    on_each(ranks_, [&] { flushing.get(); });
  }

 private:
  void verify(const std::string& header, Offset size, Checksum checksum, const Share& hash) const {
    on_root(ranks_, [&] {
      const SharedFile file(path_, SharedFile::Access::read);
      distrust_cache(file);
      if (file.size() != size) refuse(fmt::format("it has {} of its {} bytes", file.size(), size));
      std::string found(header.size(), '\0');
      file.read(0, found);
      if (found != header) refuse("its header is not the one that was written");
    });
    const SharedFile file = open_together(ranks_, path_);
    Checksum share = 0;
    on_each(ranks_, [&] {
      distrust_cache(file);
      share = hash(file);
    });
    if (ranks_.wrapping_sum(share) != checksum) refuse("it fails its checksum");
  }

  SharedFile open_to_write() const {
    SharedFile file = open_matching(path_, SharedFile::Access::write, mark_);
    distrust_cache(file);
    return file;
  }

  // A client tells another's writes from its own only by the file's times, which may be coarse.
  void distrust_cache(const SharedFile& file) const {
    if (clients_.are_several()) file.forget_cached_pages();
  }

  [[noreturn]] void refuse(const std::string& fault) const {
    throw ResourceError(fmt::format(
        "the file system did not keep what was written to {}: {}. This checkpoint was discarded",
        path_.string(), fault));
  }

  const Communicator& ranks_;
  const Clients& clients_;
  std::filesystem::path path_;
  Fingerprint mark_;
  std::optional<SharedFile> unflushed_;
};

}  // namespace

Offset Checkpointer::save(const Position& position) {
  Sidecar sidecar = describe(position);
  const RestartHeader header = RestartHeader::standard(sidecar.grid);
  const StateIo::Moments moments = io_.sum_moments();
  const Clients clients(ranks_, store_.staged.restart.parent_path());
  try {
    on_root(ranks_, [&] { store_.begin(unique_mark()); });
    StagedFile state(ranks_, clients, store_.staged.restart);
    StagedFile history(ranks_, clients, store_.staged.sidecar);
    sidecar.state_checksum =
        state.write_records([&](const SharedFile& file) { return io_.write_state(file, header); });
    sidecar.history_checksum = history.write_records(
        [&](const SharedFile& file) { return io_.write_history(file, sidecar, moments); });
    state.write_header(encode(header));
    history.write_header(encode(sidecar));

    state.finish(encode(header), header.file_size(), sidecar.state_checksum,
                 [&](const SharedFile& file) { return io_.hash_state(file, header); });
    history.finish(encode(sidecar), sidecar.file_size(), sidecar.history_checksum,
                   [&](const SharedFile& file) { return io_.hash_history(file, sidecar); });

    const Tag tag{position.rows, position.time(), sidecar.substep, sidecar.state_checksum};
    on_root(ranks_, [&] { store_.commit(encode(tag, model_.parameters.output.double_precision)); });
  } catch (...) {
    // Another rank's client may not yet see that the files have been committed.
    if (ranks_.is_root()) store_.abandon();
    throw;
  }
  saved_step_ = position.step;
  return header.file_size() + sidecar.file_size();
}

}  // namespace larmor
