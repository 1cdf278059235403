#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "files/checkpoint/damage.hpp"
#include "files/checkpoint/sidecar.hpp"
#include "files/checkpoint/tag.hpp"

namespace larmor {

// For the property test and the fuzzer: any bytes are either refused or give something safe to use.

inline bool header_is_refused_or_sound(std::string_view bytes) try {
  const RestartHeader header = parse_restart_header(bytes);
  const GridShape& grid = header.grid;
  const int last = header.velocity_place(grid.n_species - 1, grid.n_energy - 1, grid.n_xi - 1);
  return header.record_offset(0, 0) == RestartHeader::size &&
         header.record_offset(last, grid.n_toroidal - 1) + grid.record_bytes() ==
             header.file_size();
} catch (const Damage&) {
  return true;
}

inline bool tag_is_refused_or_sound(std::string_view text) try {
  const Tag tag = parse_tag(text);
  if (tag.rows < 0 || tag.time < 0 || tag.substep < 0) return false;
  const Tag again = parse_tag(encode(tag, false));
  return again.rows == tag.rows && again.substep == tag.substep && again.checksum == tag.checksum;
} catch (const Damage&) {
  return true;
}

inline bool sidecar_is_refused_or_sound(std::string_view bytes) try {
  const Sidecar sidecar = parse_sidecar(bytes);
  return bytes.starts_with(encode(sidecar)) && sidecar.file_size() > sidecar.fields_offset(0);
} catch (const InputError&) {
  return true;
}

// Gives a changed sidecar header its right hash, so that the checks behind that one are reached.
inline std::string resealed(std::string_view header) {
  std::string bytes(header.substr(0, header.size() - std::min(header.size(), sizeof(Checksum))));
  const Checksum hash = hash_bytes(bytes, 0);
  return bytes.append(reinterpret_cast<const char*>(&hash), sizeof hash);
}

}  // namespace larmor
