#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "files/output/outcome.hpp"
#include "files/output/progress.hpp"
#include "files/output/time_series.hpp"
#include "runtime/support/error.hpp"

namespace larmor {

// Appends one attempt's events to events.jsonl, as proto/larmor/v1/events.proto defines them.
class EventLog {
 public:
  // One that writes nothing, for the ranks other than the root.
  EventLog() = default;

  // Begins the next attempt, or joins the given one.
  explicit EventLog(const std::filesystem::path& directory, std::optional<int> attempt = {});

  int attempt() const { return attempt_; }

  void notice(bool warning, const std::string& message);
  void started(const Model& model, const Start& start);
  void steps(const StepBatch& batch);
  void report(const PrintStep& print);
  void checkpoint(const SavedCheckpoint& saved);
  void finished(Outcome outcome, const std::string& message, const Summary& summary);
  void failed(const Error& error);

 private:
  void write(const char* kind, const nlohmann::ordered_json& body);

  std::filesystem::path path_;
  int attempt_ = 1;
  Offset sequence_ = 0;
  bool ends_mid_line_ = false;
  Layout layout_;
  bool is_zonal_test_ = false;
};

}  // namespace larmor
