#pragma once

#include <functional>
#include <string>
#include <vector>

#include "files/layout/series.hpp"
#include "solvers/evolution/print_step.hpp"

namespace larmor {

// A file that grows by one record at each print step. A text file's record is one line.
struct TimeSeries {
  std::string name;
  bool is_wanted;       // by the deck's flags
  Offset record_bytes;  // zero for a text file
  std::function<std::string(const PrintStep&)> record;
};

RecordShape record_shape_of(const Model& model);

// The files that a run on this grid can have, with out.cgyro.time last. They refer to the model.
std::vector<TimeSeries> time_series_of(const Model& model);

}  // namespace larmor
