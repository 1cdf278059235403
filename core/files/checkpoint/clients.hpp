#pragma once

#include <functional>

#include "files/checkpoint/checksum.hpp"
#include "files/checkpoint/shared_file.hpp"
#include "runtime/parallel/communicator.hpp"

// A client is a mount of a file system on one node, with its own cache of names, sizes and pages.
// NFS promises only that what one client has closed is seen by another that opens that file later.
// It does not promise that a name leads to the same file on both, nor that two can write at once.
namespace larmor {

// Tells a file from others that have had its name, by samples of its first `length` bytes.
struct Fingerprint {
  Offset length = 0;
  Checksum samples = 0;
};

// Throws Damage if the file is shorter.
Checksum hash_samples(const SharedFile& file, Offset length);

// Of the whole file as the root sees it now. Every rank calls this.
Fingerprint fingerprint_on_root(const Communicator& ranks, const std::filesystem::path& path);

// Waits for as long as a client may remember what the name meant before. Throws ResourceError if
// it never leads to that file.
SharedFile open_matching(const std::filesystem::path& path, SharedFile::Access access,
                         const Fingerprint& fingerprint);

// Opens on every rank the file that the root finds at `path`, to be read.
SharedFile open_together(const Communicator& ranks, const std::filesystem::path& path);

// The ranks, grouped by the client through which they reach a directory. Every rank calls these.
class Clients {
 public:
  Clients(const Communicator& ranks, const std::filesystem::path& directory);

  // Whether a rank's cache may lack what another rank has written.
  bool are_several() const { return count_ > 1; }

  // As on_each, but one client at a time. `work` must close the files that it opens.
  void in_turn(const std::function<void()>& work) const;

 private:
  const Communicator& ranks_;
  int count_ = 0;
  int own_turn_ = -1;
};

}  // namespace larmor
