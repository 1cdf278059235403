#pragma once

#include <cstdint>
#include <string_view>

namespace larmor {

// A checksum of many records is the sum of their hashes, modulo 2⁶⁴, so it does not depend on who
// hashes which record or in what order.
using Checksum = std::uint64_t;

// Detects accidents, not forgeries. `key` says where the bytes belong. docs/restart.md defines it.
Checksum hash_bytes(std::string_view bytes, std::uint64_t key);

}  // namespace larmor
