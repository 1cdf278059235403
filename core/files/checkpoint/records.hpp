#pragma once

#include <functional>
#include <vector>

#include "files/checkpoint/checksum.hpp"
#include "files/checkpoint/shared_file.hpp"
#include "runtime/device/state_buffer.hpp"

namespace larmor {

// One process's part of an array [slice][θ][n][p] on the device, and its place in a file. There a
// record is one slice's toroidal mode, as [p][θ]. It holds doubles, whatever the array's precision.
// Only one slice is on the host at a time.
struct Records {
  using Slice = std::vector<Complex>;
  using Visitor = std::function<void(int slice, Slice& values)>;

  Device& device;
  StatePointer array;
  int n_slices;
  int n_theta;
  int n_modes;
  int n_radial;

  // Of the record with these indices in `array`.
  std::function<Offset(int slice, int n)> offset;

  // Of the processes that hold the same records, only one writes them and counts their hashes.
  bool is_owner = true;

  // Both return the sum of the records' hashes, each keyed by its offset. `edit` sees each slice
  // while it is on the host.
  Checksum write(const SharedFile& file, const Visitor& edit = nullptr) const;
  Checksum read(const SharedFile& file, const Visitor& edit = nullptr) const;

  // The same sum, of what the file has. The array is left alone.
  Checksum hash(const SharedFile& file) const;
};

}  // namespace larmor
