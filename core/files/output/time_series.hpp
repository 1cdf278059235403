#pragma once

#include <string>
#include <vector>

#include "answers/diagnostics/diagnostics.hpp"
#include "files/layout/series.hpp"

namespace larmor {

// Everything that one print step adds to the output files.
struct PrintStep {
  Offset step;
  double time;
  StepError error;
  double substep;
  Measurement measurement;
};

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
