#include "files/output/console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>

namespace larmor {
namespace {

// A line that wraps cannot be redrawn. mpirun gives a rank a terminal even if its own output is a
// file, but one of no width. That counts as no terminal, which is 0 here.
std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

}  // namespace

std::string format_duration(double seconds) {
  const auto whole = std::llround(seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

std::string format_bytes(double bytes) {
  constexpr double mebibyte = 1 << 20;
  if (bytes < mebibyte) return fmt::format("{:.0f} KiB", bytes / 1024);
  if (bytes < 1024 * mebibyte) return fmt::format("{:.0f} MiB", bytes / mebibyte);
  return fmt::format("{:.1f} GiB", bytes / (1024 * mebibyte));
}

std::string format_traffic(double bytes) {
  if (bytes < 1e6) return fmt::format("{:.1f} kB", bytes / 1e3);
  return bytes < 1e9 ? fmt::format("{:.1f} MB", bytes / 1e6)
                     : fmt::format("{:.2f} GB", bytes / 1e9);
}

std::string describe_grid(const ProcessGrid& grid) {
  std::string text =
      fmt::format("{} = {} velocity x {} toroidal", grid.size(), grid.velocity, grid.toroidal);
  if (grid.velocity == 1 || grid.toroidal == 1) return text;
  return text + (grid.placement == Placement::velocity ? ", velocity" : ", toroidal") +
         " ranks together";
}

std::string describe_nodes(const Layout& layout) {
  return fmt::format("on {} node(s), transport {}{}", layout.nodes(), layout.transport,
                     layout.network.empty() ? "" : ", network " + layout.network);
}

Console::Console(bool visible, std::FILE* log)
    : log_(log), visible_(visible), terminal_(visible && log == nullptr && terminal_width() > 0) {}

// A closed or full standard output must not end the run, so errors are ignored.
void Console::say(const std::string& text, bool is_complaint) const {
  std::FILE* standard = is_complaint ? stderr : stdout;
  std::FILE* stream = log_ != nullptr ? log_ : standard;
  std::fputs(text.c_str(), stream);
  std::fflush(stream);
}

void Console::notice(bool warning, const std::string& message) {
  if (!visible_) return;
  clear_progress();
  say((warning ? "warning: " : "note: ") + message + '\n', true);
}

void Console::started(const Model& model, const Start& start) {
  if (!visible_) return;
  const Resolution& size = model.parameters.resolution;
  layout_ = start.layout;
  nonlinear_ = model.parameters.nonlinear;
  is_zonal_test_ = model.parameters.initial.zonal_test != ZonalTest::none;
  say(fmt::format("back end: {} ({})\n", start.backend, start.device));
  if (layout_.grid.size() > 1) {
    say(fmt::format("ranks: {}, {}\n", describe_grid(layout_.grid), describe_nodes(layout_)));
  }
  say(fmt::format("grid: {} radial x {} toroidal x {} theta x {} energy x {} xi x {} species\n",
                  size.n_radial, size.n_toroidal, size.n_theta, size.n_energy, size.n_xi,
                  size.n_species));
  if (const int count = model.parameters.eigen_modes; count > 0) {
    return say(fmt::format("searching for up to {} growing mode{}\n", count, count > 1 ? "s" : ""));
  }
  say(fmt::format("{} run{} from t = {:g} to {:g}, set up in {:.1f} s\n",
                  nonlinear_ ? "nonlinear" : "linear",
                  model.parameters.single_precision ? " in single precision" : "", start.start_time,
                  start.end_time, start.setup_seconds));
}

void Console::steps(const StepBatch& batch) {
  if (!terminal_) return;
  const std::string line =
      fmt::format("{:3.0f}%  t = {:<8.6g} {} left  {}", 100 * batch.progress, batch.simulated_time,
                  format_duration(batch.remaining_seconds), headline_);
  say('\r' + line.substr(0, terminal_width() - 1) + "\033[K");
  showing_progress_ = true;
}

void Console::report(const PrintStep& print) {
  const Measurement& measurement = print.measurement;
  if (is_zonal_test_) {
    headline_ = fmt::format("size of the fields = {:.5g}", measurement.checksum);
  } else if (measurement.frequencies.size() == 1) {
    const Frequency& frequency = measurement.frequencies[0];
    headline_ = fmt::format("omega = {:.5f}  gamma = {:.5f}  spread = {:.1e}", frequency.value.re,
                            frequency.value.im, frequency.spread);
  } else if (nonlinear_) {
    headline_ = "energy flux =";
    for (int s = 0; s < measurement.fluxes.n_species; ++s) {
      headline_ += fmt::format(" {:.4g}", measurement.fluxes.total(s, energy_flux));
    }
  } else {
    double fastest = -HUGE_VAL;
    for (const Frequency& frequency : measurement.frequencies) {
      if (!frequency.underflow) fastest = std::max(fastest, frequency.value.im);
    }
    headline_ = fmt::format("largest gamma = {:.5f}", fastest);
  }
  if (terminal_) return;
  say(fmt::format("t = {:<8.6g} error = {:.1e}  {}\n", print.time, print.error.integration,
                  headline_));
}

void Console::last_checkpoint(const SavedCheckpoint& saved) {
  if (!visible_) return;
  clear_progress();
  say(fmt::format("checkpoint: {} in {:.2f} s\n", format_bytes(static_cast<double>(saved.bytes)),
                  saved.seconds));
}

void Console::finished(const std::string& message, const Summary& summary) {
  if (!visible_) return;
  clear_progress();
  say(message + '\n');
  if (summary.steps > 0) print_costs(summary);
}

void Console::answer(const std::vector<std::string>& lines) const {
  if (!visible_) return;
  for (const std::string& line : lines) say(line + '\n');
}

void Console::print_costs(const Summary& summary) const {
  const auto milliseconds = [&](double seconds) { return 1e3 * summary.per_step(seconds); };
  std::string phases;
  for (std::size_t i = 0; i < phase_names.size(); ++i) {
    if (summary.times.seconds[i] == 0) continue;
    phases += fmt::format("{}{} {:.3g}", phases.empty() ? "" : ", ", phase_names[i],
                          milliseconds(summary.times.seconds[i]));
  }
  say(fmt::format("{} steps, {:.4g} ms each ({})\n", summary.steps,
                  milliseconds(summary.times.total()), phases));
  if (layout_.grid.size() > 1) {
    say(fmt::format("compute {:.4g} ms, communication {:.4g} ms: {:.1f}% in compute\n",
                    milliseconds(summary.compute_seconds()),
                    milliseconds(summary.times.total_communication()),
                    100 * summary.compute_seconds() / summary.times.total()));
    say(fmt::format(
        "sent per step: {} by each rank, {} out of each node\n",
        format_traffic(summary.per_step(summary.sent.total()) / layout_.grid.size()),
        format_traffic(summary.per_step(summary.sent.total_off_node()) / layout_.nodes())));
  }
  say(fmt::format("peak memory: {}\n", format_bytes(static_cast<double>(summary.peak_bytes))));
}

void Console::failed(const std::string& message) {
  clear_progress();
  say("error: " + message + '\n', true);
}

void Console::clear_progress() {
  if (showing_progress_) say("\r\033[K");
  showing_progress_ = false;
}

}  // namespace larmor
