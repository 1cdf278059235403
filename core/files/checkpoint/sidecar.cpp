#include "files/checkpoint/sidecar.hpp"

#include <fmt/core.h>

#include <bit>
#include <climits>
#include <cmath>
#include <cstring>
#include <type_traits>

#include "files/checkpoint/damage.hpp"

namespace larmor {
namespace {

using Word = std::uint64_t;

// Every version begins with the magic, its number and the header's length in words, and ends the
// header with its hash.
constexpr std::string_view magic = "LARMORCK";
constexpr std::size_t preamble_words = 3;
constexpr std::size_t scalar_words = 23;

template <class Header, class Visitor>
void visit_scalars(Header& s, Visitor visit) {
  const auto each = [&](auto&... members) {
    static_assert(sizeof...(members) == scalar_words);
    (visit(members), ...);
  };
  auto& position = s.position;
  each(s.state_checksum, s.history_checksum, s.physics, s.grid.n_theta, s.grid.n_radial,
       s.grid.n_species, s.grid.n_xi, s.grid.n_energy, s.grid.n_toroidal, s.n_field,
       s.source_records, s.moment_slices, s.print_step, s.tolerance, s.substep,
       position.timeline.origin_step, position.timeline.origin_time, position.timeline.time_step,
       position.step, position.last_print_step, position.rows, position.end_time, position.outcome);
}

std::size_t header_words(const GridShape& grid) {
  return preamble_words + scalar_words + grid.n_toroidal + 1;
}

template <class T>
T decode(Word word) {
  if constexpr (std::is_same_v<T, double>) {
    if (!std::isfinite(std::bit_cast<double>(word))) throw Damage("it has a non-finite number");
    return std::bit_cast<double>(word);
  } else if constexpr (std::is_same_v<T, Checksum>) {
    return word;
  } else {
    Word limit = std::is_same_v<T, Offset> ? Word{1} << 52 : INT_MAX;
    if (std::is_same_v<T, Outcome>) limit = static_cast<Word>(Outcome::stopped);
    if (word > limit) throw Damage("it has an impossible count");
    return static_cast<T>(word);
  }
}

bool is_plausible(const Sidecar& s) {
  const GridShape& grid = s.grid;
  const Position& position = s.position;
  const double velocities = 1.0 * grid.n_species * grid.n_energy * grid.n_xi;
  const double records = (3.0 * s.n_field + 2.0 * s.moment_slices + velocities) * grid.n_toroidal;
  return velocities > 0 && velocities < 1e9 && grid.n_toroidal > 0 && grid.n_theta > 0 &&
         grid.n_radial > 0 && records * grid.n_theta * grid.n_radial < 1e17 && s.n_field > 0 &&
         s.n_field <= 3 && (s.source_records == 0 || s.source_records == grid.n_velocities()) &&
         s.substep > 0 && position.timeline.time_step > 0 && position.timeline.origin_time >= 0 &&
         position.timeline.origin_step <= position.step &&
         position.last_print_step <= position.step;
}

}  // namespace

Offset Sidecar::fields_offset(int age) const {
  return static_cast<Offset>(header_words(grid) * sizeof(Word)) +
         grid.record_bytes() * grid.n_toroidal * n_field * age;
}

Offset Sidecar::moments_offset(int age) const {
  return fields_offset(3) + grid.record_bytes() * grid.n_toroidal * moment_slices * age;
}

std::string encode(const Sidecar& sidecar) {
  std::string bytes(magic);
  const auto append = [&](auto value) {
    Word word = 0;
    if constexpr (std::is_same_v<decltype(value), double>) {
      word = std::bit_cast<Word>(value);
    } else {
      word = static_cast<Word>(value);
    }
    bytes.append(reinterpret_cast<const char*>(&word), sizeof word);
  };
  append(Sidecar::version);
  append(header_words(sidecar.grid));
  visit_scalars(sidecar, append);
  for (const double drift : sidecar.drift) append(drift);
  append(hash_bytes(bytes, 0));
  return bytes;
}

Sidecar parse_sidecar(std::string_view bytes) {
  const auto word = [&](std::size_t index) {
    if (index >= bytes.size() / sizeof(Word)) throw Damage("its header is cut short");
    Word value = 0;
    std::memcpy(&value, bytes.data() + index * sizeof(Word), sizeof value);
    return value;
  };
  if (!bytes.starts_with(magic)) throw Damage("it does not begin as it should");
  const Word length = word(2);
  const Checksum recorded = word(length - 1);
  if (recorded != hash_bytes(bytes.substr(0, (length - 1) * sizeof(Word)), 0)) {
    throw Damage("its header fails its checksum");
  }
  if (word(1) != Sidecar::version) {
    throw InputError(fmt::format(
        "the checkpoint has format version {}, and this Larmor reads version {}: use a newer one",
        word(1), Sidecar::version));
  }

  Sidecar sidecar;
  std::size_t next = preamble_words;
  visit_scalars(sidecar, [&]<class T>(T& member) { member = decode<T>(word(next++)); });
  if (!is_plausible(sidecar) || length != header_words(sidecar.grid)) {
    throw Damage("its header contradicts itself");
  }
  while (next < length - 1) sidecar.drift.push_back(decode<double>(word(next++)));
  return sidecar;
}

}  // namespace larmor
