#pragma once

#include <filesystem>

#include "files/output/outcome.hpp"
#include "files/output/progress.hpp"
#include "files/output/time_series.hpp"

namespace larmor {

// CGYRO's output files in a run directory. With SILENT_FLAG there are none.
class CgyroFiles {
 public:
  // Only the root is the writer.
  CgyroFiles(const Model& model, std::filesystem::path directory, bool is_writer);

  // Leaves the first `rows` records in the files. There are fewer if no file has so many.
  void keep(Offset rows, const Notify& notify);

  // After that: writes the set-up files.
  void start(double setup_seconds) const;

  Offset rows() const { return rows_; }

  // If it fails, the files are left with whole rows.
  void add(const PrintStep& print);

  // The times of the steps since the last print step, that one included.
  void add_timing(const PhaseTimes& times) const;

  // Puts the rows so far on the disk, so that a checkpoint can rely on them.
  void flush() const;

  void finish(Outcome outcome) const;
  void fail(const std::string& message) const;

 private:
  Offset trim(const TimeSeries& series) const;
  void start_timing(double setup_seconds) const;
  void pad(const TimeSeries& series, Offset missing) const;
  void append(const std::string& name, const std::string& bytes) const;

  const Model& model_;
  std::filesystem::path directory_;
  std::vector<TimeSeries> series_;
  Offset rows_ = 0;
};

}  // namespace larmor
