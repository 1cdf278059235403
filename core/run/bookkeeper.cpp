#include "run/bookkeeper.hpp"

#include <fmt/core.h>

#include "files/analysis/summarize.hpp"
#include "files/layout/file.hpp"
#include "files/record/earlier_results.hpp"
#include "problem/input/assignments.hpp"
#include "problem/plasma/radial_profiles.hpp"
#include "run/summary_file.hpp"

namespace larmor {

namespace fs = std::filesystem;

void Bookkeeper::begin(const Course& course, CgyroFiles& files, const Notify& notify) {
  const EarlierResults results(options_.directory);
  const auto supplement = [&](const fs::path& folder) {
    describe_earlier(folder);
    const bool has_same_profiles = std::ranges::none_of(course.changes, &KeyChange::from_profiles);
    const fs::path profiles = options_.directory / profile_file_name;
    if (has_same_profiles && fs::exists(profiles)) {
      fs::copy_file(profiles, folder / profile_file_name);
    }
    const fs::path deck = folder / deck_file_name;
    if (course.changes.empty() && !fs::exists(deck)) {
      fs::copy_file(options_.directory / deck_file_name, deck);
    }
  };
  if (course.earlier == Course::Earlier::copy) results.copy(supplement);
  if (course.earlier == Course::Earlier::move) results.move(supplement);
  remove_summary(options_.directory);
  if (course.earlier == Course::Earlier::remove) results.remove();

  const Position& position = course.stepping.from.position;
  files.keep(position.rows, notify);
  record_ = course.record;
  record_.rewind(position.time(), files.rows());
  record_.step_errors.emplace();
  checksum_ = last_checksum(options_.directory, files.rows());
  finish_rows(files.rows());
}

// The deck may have been edited since, so the one that made the rows is written from the record.
void Bookkeeper::describe_earlier(const fs::path& folder) const {
  write_record(earlier_.record, folder);
  replace_file(folder / summary_file, summary_json(summarize({options_.directory, {}, {}, {}})));
  if (earlier_.record.stretches.empty()) return;
  const Physics& physics = earlier_.record.stretches.back().physics;
  if (!physics.has_all_parameters) return;
  replace_file(folder / deck_file_name, deck_text_of(physics.parameters));
}

bool Bookkeeper::keep_settings(const KeptSettings& kept) const {
  // CGYRO's files say for themselves what they keep.
  if (kept == earlier_.record.kept || earlier_.log.solver == "cgyro") return false;
  RunRecord record = earlier_.record;
  record.kept = kept;
  write_record(record, options_.directory);
  return true;
}

void Bookkeeper::finish_rows(Offset rows) {
  record_.finished_rows = rows;
  record_.last_checksum = std::isfinite(checksum_) ? checksum_ : 0;
  write();
}

void Bookkeeper::note_rescaling(double time, Offset rows, const std::vector<int>& exponents) {
  for (int n = 0; n < std::ssize(exponents); ++n) {
    if (exponents[n] != 0) record_.rescalings.push_back({time, rows, n, exponents[n]});
  }
  write();
}

void Bookkeeper::note_step_errors(const std::map<int, double>& errors) {
  record_.step_errors = errors;
  write();
}

void Bookkeeper::note_modes(const ModeSearchRecord& search) {
  record_.mode_search = search;
  write();
}

void Bookkeeper::divide_steps(double time, Offset rows, int division) {
  record_.stretches.push_back({rows, time, stretch().physics, division});
  write();
}

}  // namespace larmor
