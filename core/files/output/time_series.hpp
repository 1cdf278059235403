#pragma once

#include <string>
#include <vector>

#include "answers/diagnostics/diagnostics.hpp"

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

// The files that a run on this grid can have, with out.cgyro.time last. docs/files.md gives their
// layouts. They refer to the model.
std::vector<TimeSeries> time_series_of(const Model& model);

}  // namespace larmor
