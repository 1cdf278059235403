#include "files/checkpoint/restart_header.hpp"

#include <fmt/core.h>

#include <cstdint>
#include <cstring>
#include <vector>

#include "files/checkpoint/damage.hpp"

namespace larmor {
namespace {

constexpr std::int32_t version_3_magic = 140974129;
constexpr std::int32_t version_2_magic[] = {140906808, 140916753};  // by velocity order

// The header's 32-bit words. Those in between describe the run that wrote it, and are never read.
enum HeaderWord { first_size = 2, order_word = 8, modes_word, velocities_word, closing_magic = 24 };

struct Dimension {
  const char* key;
  int GridShape::*size;
};
constexpr Dimension dimensions[] = {
    {"N_THETA", &GridShape::n_theta},     {"N_RADIAL", &GridShape::n_radial},
    {"N_SPECIES", &GridShape::n_species}, {"N_XI", &GridShape::n_xi},
    {"N_ENERGY", &GridShape::n_energy},   {"N_TOROIDAL", &GridShape::n_toroidal}};

bool is_plausible(const GridShape& grid) {
  double values = 1;
  for (const Dimension& dimension : dimensions) {
    if (grid.*dimension.size < 1) return false;
    values *= grid.*dimension.size;
  }
  return values < 1e17 && 1.0 * grid.n_species * grid.n_energy * grid.n_xi < 1e9;
}

bool divides(int part, int whole) { return part > 0 && whole % part == 0; }

}  // namespace

std::string describe_difference(const GridShape& saved, const GridShape& deck) {
  std::string text;
  for (const auto& [key, size] : dimensions) {
    if (saved.*size == deck.*size) continue;
    text += fmt::format("{}{} is {} there and {} in the deck", text.empty() ? "" : ", ", key,
                        saved.*size, deck.*size);
  }
  return text;
}

RestartHeader RestartHeader::standard(const GridShape& grid) {
  return {3, grid, species_slowest, 1, grid.n_velocities()};
}

int RestartHeader::velocity_place(int species, int energy, int xi) const {
  if (velocity_order == species_fastest) {
    return (energy * grid.n_xi + xi) * grid.n_species + species;
  }
  return (species * grid.n_energy + energy) * grid.n_xi + xi;
}

Offset RestartHeader::record_offset(int velocity_place, int n) const {
  const Offset blocks_per_mode = grid.n_velocities() / block_velocities;
  const Offset block = n / block_modes * blocks_per_mode + velocity_place / block_velocities;
  const Offset record = (block * block_modes + n % block_modes) * block_velocities +
                        velocity_place % block_velocities;
  return size + record * grid.record_bytes();
}

std::string encode(const RestartHeader& header) {
  std::int32_t words[closing_magic + 1] = {version_3_magic, header.version};
  int next = first_size;
  for (const Dimension& dimension : dimensions) words[next++] = header.grid.*dimension.size;
  words[order_word] = header.velocity_order;
  words[modes_word] = header.block_modes;
  words[velocities_word] = header.block_velocities;
  words[closing_magic] = version_3_magic;
  std::string bytes(RestartHeader::size, '\0');
  std::memcpy(bytes.data(), words, sizeof words);
  return bytes;
}

RestartHeader parse_restart_header(std::string_view bytes) {
  std::int32_t words[velocities_word + 1];
  if (bytes.size() < sizeof words) throw Damage("its header is cut short");
  std::memcpy(words, bytes.data(), sizeof words);
  const bool is_version_2 = words[0] == version_2_magic[0] || words[0] == version_2_magic[1];
  if (words[0] != version_3_magic && !is_version_2)
    throw Damage("it does not begin as a restart file does");
  if (words[1] != (is_version_2 ? 2 : 3)) {
    throw Damage(fmt::format("its header has version {}, and 2 and 3 are known", words[1]));
  }

  GridShape grid{};
  int next = first_size;
  for (const Dimension& dimension : dimensions) grid.*dimension.size = words[next++];
  if (!is_plausible(grid)) throw Damage("its header has an impossible grid");

  if (is_version_2) {
    words[order_word] = words[0] == version_2_magic[0] ? 1 : 2;
    words[modes_word] = 1;
    words[velocities_word] = grid.n_velocities();
  }
  if ((words[order_word] != 1 && words[order_word] != 2) ||
      !divides(words[modes_word], grid.n_toroidal) ||
      !divides(words[velocities_word], grid.n_velocities())) {
    throw Damage("its header has an impossible layout");
  }
  return {words[1], grid, static_cast<RestartHeader::VelocityOrder>(words[order_word]),
          words[modes_word], words[velocities_word]};
}

bool infer_blocks(RestartHeader& header, const std::function<bool(Offset record)>& is_zonal) {
  const GridShape& grid = header.grid;
  const auto n_velocities = static_cast<std::size_t>(grid.n_velocities());
  std::vector<Offset> zonal;
  for (Offset record = 0;
       record < Offset{grid.n_toroidal} * grid.n_velocities() && zonal.size() < n_velocities;
       ++record) {
    if (is_zonal(record)) zonal.push_back(record);
  }
  if (zonal.size() < n_velocities) return false;

  // The first block begins with its zonal records, and the next zonal record begins the second.
  int run = 0;
  while (run < grid.n_velocities() && zonal[run] == run) ++run;
  if (run == grid.n_velocities()) return true;
  if (!divides(run, grid.n_velocities()) || zonal[run] / run > grid.n_toroidal) return false;
  RestartHeader blocked = header;
  blocked.block_velocities = run;
  blocked.block_modes = static_cast<int>(zonal[run] / run);
  if (!divides(blocked.block_modes, grid.n_toroidal)) return false;
  for (int v = 0; v < grid.n_velocities(); ++v) {
    if (blocked.record_offset(v, 0) != RestartHeader::size + zonal[v] * grid.record_bytes()) {
      return false;
    }
  }
  header = blocked;
  return true;
}

}  // namespace larmor
