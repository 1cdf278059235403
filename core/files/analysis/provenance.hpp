#pragma once

#include "files/analysis/run_log.hpp"
#include "files/record/run_record.hpp"

namespace larmor {

// The rows of a run directory, and what made them.
struct Provenance {
  RunLog log;
  RunRecord record;
  Offset rows = 0;            // in the files, sound or not
  std::vector<double> times;  // of the sound ones

  // A search that finds the plasma stable has an answer, but no rows.
  bool has_results() const { return rows > 0 || record.mode_search; }

  // Whether whoever wrote the last rows ran to an end, and was neither stopped nor killed.
  bool has_ended() const;
};

// The record is that of stretches.json, brought up to date if CGYRO has run since. Without that
// file it is worked out from events.jsonl, or from CGYRO's files. `ending` is as for
// read_run_log().
Provenance read_provenance(const std::filesystem::path& directory,
                           const std::optional<Ending>& ending = {});

// The entry of out.cgyro.prec for the last of so many rows, or 0.
double last_checksum(const std::filesystem::path& directory, Offset rows);

// How many of these rows are no later than `time`, whose digits they may not all have.
Offset rows_until(const std::vector<double>& times, double time);

}  // namespace larmor
