#pragma once

#include <filesystem>

#include "files/layout/series.hpp"

namespace larmor {

// bin.larmor.modes holds every mode that a search found. After this line, which gives its version,
// come the files of `series_of_mode` in turn, each with a record for each mode, fastest first.
std::string modes_heading(std::size_t modes);

// The files whose records show a linear mode: the fluxes, and then each field along the line.
std::vector<SeriesFile> series_of_mode(const RecordShape& shape);

struct ModesLayout {
  std::size_t modes;
  std::vector<SeriesFile> series;  // those of `series_of_mode`, as parts of bin.larmor.modes
};

// Throws DamagedOutput.
ModesLayout read_modes_layout(const std::filesystem::path& directory, const RecordShape& shape);

}  // namespace larmor
