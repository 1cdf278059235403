#include "files/layout/modes_file.hpp"

#include <fmt/core.h>

#include "files/layout/file.hpp"
#include "files/layout/names.hpp"
#include "files/layout/records.hpp"

namespace larmor {

std::string modes_heading(std::size_t modes) {
  return fmt::format("larmor modes, version 1: {:6}\n", modes);
}

std::vector<SeriesFile> series_of_mode(const RecordShape& shape) {
  std::vector<SeriesFile> files = {series::fluxes(shape, false)};
  if (!shape.is_one_line()) return files;
  for (std::size_t field = 0; field < shape.n_field; ++field) {
    files.push_back(series::field_line(shape, static_cast<int>(field)));
  }
  files.push_back(series::field_line(shape, series::parallel_electric));
  return files;
}

ModesLayout read_modes_layout(const std::filesystem::path& directory, const RecordShape& shape) {
  require_output(directory, modes_file);
  const std::size_t bytes = bytes_in(directory / modes_file);
  ModesLayout layout{0, series_of_mode(shape)};
  std::size_t per_mode = 0;
  for (const SeriesFile& file : layout.series) per_mode += file.record_bytes();
  std::size_t end = modes_heading(0).size();
  layout.modes = bytes > end ? (bytes - end) / per_mode : 0;
  const std::string heading = modes_heading(layout.modes);
  if (bytes != end + layout.modes * per_mode ||
      read_start_of_file(directory / modes_file, heading.size()) != heading) {
    throw DamagedOutput(fmt::format("{} is damaged, or from a later Larmor", modes_file));
  }
  for (SeriesFile& file : layout.series) {
    file.name = modes_file;
    file.first_byte = end;
    end += layout.modes * file.record_bytes();
  }
  return layout;
}

}  // namespace larmor
