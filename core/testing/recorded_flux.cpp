#include "testing/recorded_flux.hpp"

#include <fstream>
#include <sstream>
#include <stdexcept>

namespace larmor {

void RecordedFlux::add(double flux) {
  value.push_back(flux);
  time.push_back(interval * static_cast<double>(value.size()));
}

std::vector<RecordedFlux> recorded_fluxes(const std::string& name) {
  const std::string path = LARMOR_SOURCE_DIR "/testing/turbulence/" + name + ".txt";
  std::ifstream file(path);
  double interval = 0;
  double unit = 0;
  if (!(file >> interval >> unit >> std::ws)) throw std::runtime_error("cannot read " + path);

  std::vector<RecordedFlux> runs;
  for (std::string line; std::getline(file, line);) {
    RecordedFlux& run = runs.emplace_back();
    run.interval = interval;
    std::istringstream numbers(line);
    for (double number = 0; numbers >> number;) run.add(number * unit);
  }
  return runs;
}

}  // namespace larmor
