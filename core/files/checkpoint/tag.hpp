#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "files/checkpoint/checksum.hpp"
#include "runtime/device/complex.hpp"

namespace larmor {

// out.cgyro.tag, which says where in the run the restart file was written.
struct Tag {
  static constexpr std::size_t max_bytes = 1024;

  Offset rows;  // in the output files
  double time;
  double substep;  // zero if not given

  // Of the restart file. It stands on a line that CGYRO ignores and does not write, so a tag
  // without one is CGYRO's.
  std::optional<Checksum> checksum;
};

// `wide` is HIPREC_FLAG, by which CGYRO decides how many characters of the time it reads.
std::string encode(const Tag& tag, bool wide);

// Throws Damage.
Tag parse_tag(std::string_view text);

}  // namespace larmor
