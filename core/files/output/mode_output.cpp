#include "files/output/mode_output.hpp"

#include <algorithm>

#include "files/layout/file.hpp"
#include "files/layout/modes_file.hpp"
#include "files/layout/names.hpp"
#include "files/output/time_series.hpp"

namespace larmor {

void write_modes(const Model& model, const std::filesystem::path& directory,
                 const std::vector<std::vector<PrintStep>>& modes) {
  if (modes.empty() || model.parameters.output.silent) return;
  const std::vector<TimeSeries> writers = time_series_of(model);
  std::string bytes = modes_heading(modes.size());
  for (const SeriesFile& file : series_of_mode(record_shape_of(model))) {
    const auto writer = std::ranges::find(writers, file.name, &TimeSeries::name);
    for (const std::vector<PrintStep>& rows : modes) bytes += writer->record(rows.back());
  }
  replace_file(directory / modes_file, bytes);
  flush_to_disk(directory / modes_file);
}

}  // namespace larmor
