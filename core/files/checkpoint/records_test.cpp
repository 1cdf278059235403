#include "files/checkpoint/records.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstring>

#include "backend/devices.hpp"
#include "files/checkpoint/damage.hpp"
#include "files/layout/file.hpp"

namespace larmor {
namespace {

constexpr int n_slices = 3;
constexpr int n_theta = 2;
constexpr int n_modes = 4;
constexpr int n_radial = 5;
constexpr Offset record_bytes = Offset{sizeof(Complex)} * n_theta * n_radial;

// What one process holds: a range of slices and a range of modes.
struct Share {
  int first_slice;
  int slices;
  int first_mode;
  int modes;

  // The real part is the value's place in the file.
  std::vector<Complex> values() const {
    std::vector<Complex> result(static_cast<std::size_t>(slices) * n_theta * modes * n_radial);
    for (int i = 0; i < static_cast<int>(result.size()); ++i) {
      const int record = (first_mode + i / n_radial % modes) * n_slices + first_slice +
                         i / n_radial / modes / n_theta;
      result[i].re = (record * n_radial + i % n_radial) * n_theta + i / n_radial / modes % n_theta;
    }
    return result;
  }

  Records of(Device& device, const Buffer<Complex>& array) const {
    return {device, array.data(), slices, n_theta, modes, n_radial, [this](int slice, int n) {
              return record_bytes * ((first_mode + n) * n_slices + first_slice + slice);
            }};
  }
};

class RecordsTest : public testing::Test {
 protected:
  void SetUp() override { append_to_file(path, ""); }
  void TearDown() override { std::filesystem::remove(path); }

  std::unique_ptr<Device> device = make_cpu_device();
  std::filesystem::path path = testing::TempDir() + "larmor-records-" + std::to_string(getpid());
};

TEST_F(RecordsTest, FileAndChecksumDoNotDependOnTheShares) {
  Checksum written = 0;
  for (const Share share : {Share{1, 2, 3, 1}, {0, 1, 0, 3}, {1, 2, 0, 3}, {0, 1, 3, 1}}) {
    Buffer<Complex> array(*device, share.values());
    written += share.of(*device, array).write(SharedFile(path, SharedFile::Access::write));
  }

  const Share whole{0, n_slices, 0, n_modes};
  const std::vector<Complex> expected = whole.values();
  std::vector<Complex> in_file(expected.size());
  const std::size_t bytes = in_file.size() * sizeof(Complex);
  ASSERT_EQ(std::filesystem::file_size(path), bytes);
  std::memcpy(in_file.data(), read_start_of_file(path, bytes).data(), bytes);

  Buffer<Complex> array(*device, expected.size());
  EXPECT_EQ(whole.of(*device, array).read(SharedFile(path, SharedFile::Access::read)), written);
  const std::vector<Complex> found = array.download();
  for (std::size_t i = 0; i < expected.size(); ++i) {
    EXPECT_EQ(in_file[i].re, i);
    EXPECT_EQ(found[i].re, expected[i].re);
  }
}

TEST_F(RecordsTest, ShortFileIsDamage) {
  const Share whole{0, n_slices, 0, n_modes};
  Buffer<Complex> array(*device, whole.values());
  EXPECT_THROW(whole.of(*device, array).read(SharedFile(path, SharedFile::Access::read)), Damage);
}

TEST_F(RecordsTest, SlicesThatAreFetchedTogetherKeepTheirPlaces) {
  constexpr int slices = 5;
  for (const int length : {30000, 70000}) {
    std::vector<Complex> values(std::size_t{slices} * length);
    for (int i = 0; i < std::ssize(values); ++i) values[i].re = i;
    const Buffer<Complex> array(*device, values);
    const auto offset = [=](int slice, int) { return Offset{sizeof(Complex)} * length * slice; };
    Records{*device, array.data(), slices, 1, 1, length, offset}.write(
        SharedFile(path, SharedFile::Access::write));
    const std::size_t bytes = values.size() * sizeof(Complex);
    EXPECT_EQ(std::memcmp(read_start_of_file(path, bytes).data(), values.data(), bytes), 0);
  }
}

}  // namespace
}  // namespace larmor
