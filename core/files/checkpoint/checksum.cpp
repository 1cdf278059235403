#include "files/checkpoint/checksum.hpp"

#include <bit>
#include <cstring>

namespace larmor {
namespace {

static_assert(std::endian::native == std::endian::little, "checkpoints are little-endian");

// One-to-one in each argument, so a change to a single word always changes the hash.
std::uint64_t mix(std::uint64_t state, std::uint64_t word) {
  const std::uint64_t product = (state ^ word) * 0x9E3779B97F4A7C15;
  return product ^ (product >> 29);
}

}  // namespace

Checksum hash_bytes(std::string_view bytes, std::uint64_t key) {
  // Four independent chains hide the multiplier's latency.
  std::uint64_t chains[4] = {1, 2, 3, 4};
  const auto absorb = [&](const char* data, std::size_t size) {
    std::uint64_t words[4] = {};
    std::memcpy(words, data, size);
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) chains[i] = mix(chains[i], words[i]);
  };
  std::size_t done = 0;
  for (; done + sizeof chains <= bytes.size(); done += sizeof chains) {
    absorb(bytes.data() + done, sizeof chains);
  }
  if (done < bytes.size()) absorb(bytes.data() + done, bytes.size() - done);

  Checksum hash = mix(mix(0, key), bytes.size());
  for (const std::uint64_t chain : chains) hash = mix(hash, chain);
  return hash;
}

}  // namespace larmor
