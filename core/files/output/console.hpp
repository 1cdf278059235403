#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include "files/output/progress.hpp"
#include "files/output/time_series.hpp"

namespace larmor {

// What a person sees. A terminal gets one progress line that is redrawn; a log gets a line for each
// print step.
class Console {
 public:
  // One that is not visible shows only failures. A log takes the place of both standard streams.
  explicit Console(bool visible, std::FILE* log = nullptr);

  void notice(bool warning, const std::string& message);
  void started(const Model& model, const Start& start);
  void steps(const StepBatch& batch);
  void report(const PrintStep& print);
  void last_checkpoint(const SavedCheckpoint& saved);
  void finished(const std::string& message, const Summary& summary);
  void answer(const std::vector<std::string>& lines) const;
  void failed(const std::string& message);

 private:
  void say(const std::string& text, bool is_complaint = false) const;
  void clear_progress();
  void print_costs(const Summary& summary) const;

  std::FILE* log_;
  bool visible_;
  bool terminal_;
  bool showing_progress_ = false;
  bool nonlinear_ = false;
  bool is_zonal_test_ = false;
  std::string headline_;
  Layout layout_;
};

// Such as "42 s", "3 min 05 s" or "2 h 10 min".
std::string format_duration(double seconds);

// Memory in binary units, and traffic in decimal ones, as is usual for each.
std::string format_bytes(double bytes);
std::string format_traffic(double bytes);

std::string describe_grid(const ProcessGrid& grid);
std::string describe_nodes(const Layout& layout);

}  // namespace larmor
