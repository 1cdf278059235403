#include "files/checkpoint/records.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "runtime/support/parallel.hpp"

namespace larmor {
namespace {

// One slice's records, on their way to or from the file.
class Staging {
 public:
  explicit Staging(const Records& records)
      : records_(records),
        record_size_(static_cast<std::size_t>(records.n_theta) * records.n_radial),
        values_(record_size_ * records.n_modes),
        hashes_(records.n_modes) {}

  Offset slice_size() const { return static_cast<Offset>(values_.size()); }

  std::span<char> bytes(int n) {
    return {reinterpret_cast<char*>(&values_[n * record_size_]), record_size_ * sizeof(Complex)};
  }
  std::string_view view(int n) { return {bytes(n).data(), bytes(n).size()}; }

  // Calls copy(in the record, in the slice) for every value, then hashes the records.
  template <class Copy>
  Checksum transpose(int index, Records::Slice& slice, Copy copy) {
    const int n_theta = records_.n_theta;
    const int n_radial = records_.n_radial;
    parallel_for(records_.n_modes, [&](int n) {
      Complex* record = &values_[n * record_size_];
      for (int t = 0; t < n_theta; ++t) {
        Complex* row = &slice[(static_cast<std::size_t>(t) * records_.n_modes + n) * n_radial];
        for (int p = 0; p < n_radial; ++p) copy(record[p * n_theta + t], row[p]);
      }
      hashes_[n] = hash_bytes(view(n), records_.offset(index, n));
    });
    return std::accumulate(hashes_.begin(), hashes_.end(), Checksum{0});
  }

 private:
  const Records& records_;
  std::size_t record_size_;
  std::vector<Complex> values_;
  std::vector<Checksum> hashes_;
};

}  // namespace

Checksum Records::write(const SharedFile& file, const Visitor& edit) const {
  Staging staging(*this);
  Checksum sum = 0;
  // Each download waits for a GPU, so small slices come several at a time.
  constexpr Offset values_at_once = Offset{1} << 16;
  const Offset size = staging.slice_size();
  const Offset together = std::max<Offset>(1, values_at_once / size);
  Slice fetched;
  for (int i = 0; i < n_slices; ++i) {
    if (i % together == 0) {
      fetched = download(device, array + i * size, std::min<Offset>(together, n_slices - i) * size);
    }
    Slice slice = together == 1 ? std::exchange(fetched, {})
                                : Slice(&fetched[i % together * size],
                                        fetched.data() + (i % together + 1) * size);
    if (edit) edit(i, slice);
    if (!is_owner) continue;
    sum += staging.transpose(i, slice, [](Complex& saved, const Complex& live) { saved = live; });
    for (int n = 0; n < n_modes; ++n) file.write(offset(i, n), staging.view(n));
  }
  return sum;
}

Checksum Records::read(const SharedFile& file, const Visitor& edit) const {
  Staging staging(*this);
  Slice slice(staging.slice_size());
  Checksum sum = 0;
  for (int i = 0; i < n_slices; ++i) {
    for (int n = 0; n < n_modes; ++n) file.read(offset(i, n), staging.bytes(n));
    sum += staging.transpose(i, slice, [](const Complex& saved, Complex& live) { live = saved; });
    if (edit) edit(i, slice);
    upload(device, array + i * staging.slice_size(), slice);
  }
  return is_owner ? sum : 0;
}

Checksum Records::hash(const SharedFile& file) const {
  if (!is_owner) return 0;
  std::vector<Checksum> sums(static_cast<std::size_t>(n_modes) * n_slices);
  // In about the file's order, which helps the system to read ahead.
  parallel_for(n_modes * n_slices, [&](int i) {
    std::string record(sizeof(Complex) * n_theta * n_radial, '\0');
    const Offset place = offset(i % n_slices, i / n_slices);
    file.read(place, record);
    sums[i] = hash_bytes(record, place);
  });
  return std::accumulate(sums.begin(), sums.end(), Checksum{0});
}

}  // namespace larmor
