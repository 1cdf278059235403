#include <gtest/gtest.h>

#include <random>
#include <set>

#include "testing/checkpoint_properties.hpp"

namespace larmor {
namespace {

constexpr GridShape grid{
    .n_theta = 5, .n_radial = 6, .n_species = 3, .n_xi = 4, .n_energy = 2, .n_toroidal = 6};

Sidecar sample_sidecar() {
  return {.state_checksum = ~Checksum{1},
          .history_checksum = 2,
          .physics = 3,
          .grid = grid,
          .n_field = 2,
          .source_records = 24,
          .moment_slices = 6,
          .print_step = 7,
          .tolerance = 1e-3,
          .substep = 0.003,
          .position = {{100, 1.25, 0.01}, 130, 128, 19, 8.5, Outcome::stopped},
          .drift = {0, 0.1, -0.2, 0.3, -0.4, 0.5}};
}

TEST(Checksum, NoticesEveryBitTheKeyAndTheLength) {
  std::string bytes(75, '\0');
  std::set<Checksum> hashes{hash_bytes(bytes, 0), hash_bytes(bytes, 1),
                            hash_bytes(bytes + '\0', 0)};
  for (char& byte : bytes) {
    for (int bit = 0; bit < 8; ++bit) {
      byte = static_cast<char>(1 << bit);
      hashes.insert(hash_bytes(bytes, 0));
    }
    byte = 0;
  }
  EXPECT_EQ(hashes.size(), 3 + 8 * bytes.size());
}

TEST(Checksum, SumNoticesExchangedRecords) {
  EXPECT_NE(hash_bytes("a", 0) + hash_bytes("b", 16), hash_bytes("b", 0) + hash_bytes("a", 16));
}

TEST(RestartHeader, EveryBlockLayoutIsReadBackAndInferred) {
  for (const int modes : {1, 2, 3, 6}) {
    for (const int velocities : {1, 4, 8, 24}) {
      const RestartHeader header{3, grid, RestartHeader::species_fastest, modes, velocities};
      EXPECT_EQ(parse_restart_header(encode(header)), header);

      std::set<Offset> zonal;
      for (int v = 0; v < grid.n_velocities(); ++v) zonal.insert(header.record_offset(v, 0));
      RestartHeader inferred = RestartHeader::standard(grid);
      ASSERT_TRUE(infer_blocks(inferred, [&](Offset record) {
        return zonal.contains(RestartHeader::size + record * grid.record_bytes());
      }));
      std::set<Offset> all;
      for (int i = 0; i < grid.n_velocities() * grid.n_toroidal; ++i) {
        const Offset offset = header.record_offset(i / grid.n_toroidal, i % grid.n_toroidal);
        EXPECT_EQ(inferred.record_offset(i / grid.n_toroidal, i % grid.n_toroidal), offset);
        all.insert(offset);
      }
      EXPECT_EQ(all.size(), 24 * 6);
      EXPECT_EQ(*all.rbegin() + grid.record_bytes(), header.file_size());
    }
  }
}

TEST(RestartHeader, BlocksAreNotInferredFromAnIrregularPattern) {
  RestartHeader header = RestartHeader::standard(grid);
  EXPECT_FALSE(infer_blocks(header, [](Offset) { return false; }));
  EXPECT_FALSE(infer_blocks(header, [](Offset record) { return record > 0; }));
  EXPECT_FALSE(infer_blocks(header, [](Offset record) { return record != 4; }));
  EXPECT_EQ(header, RestartHeader::standard(grid));
}

TEST(Tag, ReadsCgyrosWithOrWithoutASubstep) {
  const Tag tag = parse_tag("          12\n 1.2500E+01\n   2.5000000000000001E-003\n");
  EXPECT_EQ(tag.rows, 12);
  EXPECT_EQ(tag.time, 12.5);
  EXPECT_EQ(tag.substep, 0.0025);
  EXPECT_FALSE(tag.checksum);
  EXPECT_EQ(parse_tag("3\r\n0.5\r\n\r\n").substep, 0);
}

TEST(Tag, TimeFillsTheCharactersThatCgyroReads) {
  const Tag tag{7, 1234.5678912345, 0.25, 0xab};
  EXPECT_EQ(encode(tag, false),
            "           7\n1234.567891\n2.5000000000000000E-01\n# larmor 00000000000000ab\n");
  EXPECT_EQ(parse_tag(encode(tag, true)).time, tag.time);
}

TEST(Tag, RefusesWhatIsTornOrImpossible) {
  for (const char* text :
       {"", "4\n", "-1\n1\n", "1.5\n1\n", "1e300\n1\n", "4\nNaN\n", "4\n1\nx\n",
        "4\n1\n0.1\n# larmor 00ab\n", "4\n1\n0.1\n# larmor 000000000000000g\n"}) {
    EXPECT_THROW(parse_tag(text), Damage) << text;
  }
}

TEST(Sidecar, IsReadBack) {
  const std::string bytes = encode(sample_sidecar());
  const Sidecar sidecar = parse_sidecar(bytes + "records");
  EXPECT_EQ(encode(sidecar), bytes);
  EXPECT_DOUBLE_EQ(sidecar.position.time(), 1.55);
  EXPECT_EQ(sidecar.fields_offset(0), bytes.size());
  EXPECT_EQ(sidecar.file_size(), bytes.size() + grid.record_bytes() * ((3 * 2 + 2 * 6) * 6 + 24));
}

TEST(Sidecar, AnyChangedOrMissingByteIsDamage) {
  const std::string bytes = encode(sample_sidecar());
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    std::string changed = bytes;
    changed[i] ^= 0x10;
    EXPECT_THROW(parse_sidecar(changed), Damage) << i;
    EXPECT_THROW(parse_sidecar(bytes.substr(0, i)), Damage) << i;
  }
}

TEST(Sidecar, LaterVersionIsRefusedButIsNotDamage) {
  std::string bytes = encode(sample_sidecar());
  bytes[8] = 2;
  try {
    parse_sidecar(resealed(bytes));
    FAIL();
  } catch (const InputError& error) {
    EXPECT_EQ(dynamic_cast<const Damage*>(&error), nullptr);
    EXPECT_NE(std::string(error.what()).find("format version 2"), std::string::npos);
  }
}

TEST(CheckpointParsers, MutatedFilesAreRefusedOrSound) {
  std::mt19937 random(2016);
  const auto mutated = [&](std::string bytes) {
    constexpr std::string_view telling("\0\1\2\x7f\x80\xff\n-.9E", 11);
    for (auto edits = 1 + random() % 4; edits > 0; --edits) {
      bytes[random() % bytes.size()] =
          random() % 2 == 0 ? telling[random() % telling.size()] : static_cast<char>(random());
    }
    return random() % 8 == 0 ? bytes.substr(0, random() % bytes.size()) : bytes;
  };
  const std::string header = encode(RestartHeader::standard(grid)).substr(0, 48);
  const std::string tag = encode(Tag{7, 12.5, 0.25, 0xab}, false);
  const std::string sidecar = encode(sample_sidecar());
  for (int trial = 0; trial < 20000; ++trial) {
    ASSERT_TRUE(header_is_refused_or_sound(mutated(header))) << trial;
    ASSERT_TRUE(tag_is_refused_or_sound(mutated(tag))) << trial;
    ASSERT_TRUE(sidecar_is_refused_or_sound(resealed(mutated(sidecar)))) << trial;
  }
}

}  // namespace
}  // namespace larmor
